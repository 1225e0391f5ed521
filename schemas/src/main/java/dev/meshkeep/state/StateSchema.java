package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.TypeInfo;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** The entries of one entity type in one build. A state points to the schema that wrote it by its fingerprint. */
public final class StateSchema {
    private final TypeInfo info;
    private final Set<String> derived;
    private final long fingerprint;

    /** Throws a {@link StateException} if a shape is malformed. */
    public StateSchema(TypeInfo info) {
        this.info = info;
        derived = Set.copyOf(info.getDerived());
        StateWriter out = new StateWriter();
        out.writeString(info.getName());
        out.writeInt(info.getVersion());
        out.writeString(info.getLifetime().name());
        Codecs.mapOf(Codecs.STRING, Shapes.CODEC).write(out, new TreeMap<>(info.getEntries()));
        Codecs.mapOf(Codecs.STRING, Codecs.STRING).write(out, new TreeMap<>(info.getRenamed()));
        for (List<String> names : List.of(info.getFormerly(), info.getDerived(), info.getRemoved())) {
            Codecs.setOf(Codecs.STRING).write(out, new TreeSet<>(names));
        }
        fingerprint = SchemaNormalization.fingerprint64(out.toByteArray());
    }

    public TypeInfo info() {
        return info;
    }

    public long fingerprint() {
        return fingerprint;
    }

    public String name() {
        return info.getName();
    }

    public int version() {
        return info.getVersion();
    }

    public @Nullable Shape shapeOf(String entry) {
        return info.getEntries().get(entry);
    }

    /** The types whose records a build with this schema takes for its own. */
    public List<String> typeNames() {
        if (info.getLifetime() == Lifetime.HANDOVER_ONLY) return List.of();
        return Stream.concat(Stream.of(name()), info.getFormerly().stream()).toList();
    }

    /** How well a build with this schema reads what another wrote. It is taken on trust that an upgrade does its job. */
    public Fit reading(StateSchema writer) {
        if (writer.fingerprint == fingerprint || writer.version() < version()) return Fit.ALWAYS;
        return new Resolution(StoredState.outline(writer), this).fit();
    }

    boolean isDerived(String entry) {
        return derived.contains(entry);
    }

    @Override
    public String toString() {
        return "%s version %d".formatted(name(), version());
    }
}
