package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.state.Fit;
import dev.meshkeep.state.Resolution;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StoredState;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.type.StateCodec;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the builds in the mesh can read of each other's states. */
public final class Builds {
    private final TypeRegistry registry;
    private final Directory directory;
    private final SchemaCatalog catalog;
    private final Announcer announcer;
    private final Map<StateCodec, StateSchema> earlierForms = new HashMap<>();
    private final Map<Long, Map<String, StateSchema>> typesByMember = new HashMap<>();
    private final Set<Long> checked = new HashSet<>();
    private boolean stale = true;

    public Builds(TypeRegistry registry, Directory directory, Announcer announcer) {
        this.registry = registry;
        this.directory = directory;
        this.catalog = directory.catalog;
        this.announcer = announcer;
        registry.schemas().forEach(catalog::add);
    }

    /** A member or a schema has changed. */
    public void invalidate() {
        stale = true;
    }

    public void refresh() {
        if (!stale) return;
        stale = false;
        typesByMember.clear();
        earlierForms.clear();
        for (TypeDefinition definition : registry.all()) {
            StateCodec own = definition.state();
            if (own.downgradesTo(own.schema().version() - 1)) findEarlierForm(own);
            reportUnreadable(own);
        }
    }

    /** The schema in which a type is saved: that of the oldest build in the mesh that its downgrades reach, or its own. */
    public StateSchema formOf(StateCodec definition) {
        return earlierForms.isEmpty()
                ? definition.schema()
                : earlierForms.getOrDefault(definition, definition.schema());
    }

    /** Why a member cannot read a record, if it cannot. */
    public Optional<String> obstacle(Member member, Entity record) {
        StateSchema reader = typesOf(member).get(record.getTypeName());
        if (reader == null) return Optional.of("that build has no type " + record.getTypeName());
        try {
            StoredState state = StoredState.parse(StateBlob.bytesOf(record.getState()), record.getTypeName(), catalog);
            if (state.version() < reader.version()) return Optional.empty();
            Resolution resolution = new Resolution(state, reader);
            // Where some values would not fit, these may.
            if (!resolution.fit().isAlways()) resolution.convert(entry -> null);
            return Optional.empty();
        } catch (StateException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void findEarlierForm(StateCodec own) {
        directory
                .activeMembers()
                .map(member -> typesOf(member).get(own.schema().name()))
                .filter(schema -> schema != null && own.downgradesTo(schema.version()))
                .min(Comparator.comparingInt(StateSchema::version))
                .ifPresent(schema -> earlierForms.put(own, schema));
    }

    private void reportUnreadable(StateCodec own) {
        String name = own.schema().name();
        List<StateSchema> writers = new ArrayList<>(catalog.inUseFor(own.schema()));
        Optional.ofNullable(catalog.baselineOf(name)).ifPresent(writers::add);
        for (StateSchema writer : writers) {
            if (writer.fingerprint() == own.schema().fingerprint() || !checked.add(writer.fingerprint())) continue;
            Fit fit = own.reading(StoredState.outline(writer, catalog));
            if (!fit.isAlways()) announcer.unreadableType(name, fit.reason());
        }
    }

    private Map<String, StateSchema> typesOf(Member member) {
        return typesByMember.computeIfAbsent(
                member.getIncarnation(), unused -> catalog.byTypeName(member.getSchemas()));
    }
}
