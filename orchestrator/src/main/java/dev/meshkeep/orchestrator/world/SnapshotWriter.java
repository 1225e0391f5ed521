package dev.meshkeep.orchestrator.world;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.meshkeep.orchestrator.planner.Binding;
import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hold;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.planner.WorkerState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot as the JSON that {@link SnapshotFile} reads, without references to containers that it lacks. */
public final class SnapshotWriter {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

    private final JsonGenerator json;
    private final Set<String> known;

    private SnapshotWriter(JsonGenerator json, Snapshot snapshot) {
        this.json = json;
        known = snapshot.containers().stream().map(ContainerState::id).collect(Collectors.toSet());
    }

    /** Leaves {@code out} open. */
    public static void write(Snapshot snapshot, OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            new SnapshotWriter(json, snapshot).snapshot(snapshot);
        }
    }

    private void snapshot(Snapshot snapshot) throws IOException {
        json.writeStartObject();
        json.writeNumberField("version", Document.VERSION);
        json.writeArrayFieldStart("workers");
        for (WorkerState worker : snapshot.workers()) worker(worker);
        json.writeEndArray();
        json.writeArrayFieldStart("containers");
        for (ContainerState container : snapshot.containers()) container(container);
        json.writeEndArray();
        bindings("cohesion", Binding.Kind.COHESION, snapshot);
        bindings("portals", Binding.Kind.PORTAL, snapshot);
        json.writeArrayFieldStart("holds");
        for (Hold hold : snapshot.holds()) {
            if (!known.contains(hold.container())) continue;
            json.writeStartObject();
            json.writeStringField("container", hold.container());
            json.writeNumberField("seconds", hold.seconds());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void worker(WorkerState worker) throws IOException {
        json.writeStartObject();
        json.writeStringField("id", worker.id());
        json.writeNumberField("capacity", worker.capacity());
        json.writeStringField("state", worker.mode().name().toLowerCase(Locale.ROOT));
        json.writeBooleanField("measured", worker.measured());
        json.writeEndObject();
    }

    private void container(ContainerState container) throws IOException {
        Box box = container.box();
        json.writeStartObject();
        json.writeStringField("id", container.id());
        text("scope", container.scope());
        vector("center", box.x(), box.y(), box.z());
        vector("size", box.sizeX(), box.sizeY(), box.sizeZ());
        text("hint", container.hint().toString());
        text("owner", container.owner());
        if (container.utilization() != null) json.writeNumberField("utilization", container.utilization());
        text("movingTo", container.movingTo());
        text("pinnedTo", container.pinnedTo());
        if (known.contains(container.carrier())) text("carrier", container.carrier());
        json.writeEndObject();
    }

    private void bindings(String field, Binding.Kind kind, Snapshot snapshot) throws IOException {
        json.writeArrayFieldStart(field);
        for (Binding binding : snapshot.bindings()) {
            if (binding.kind() != kind) continue;
            json.writeStartObject();
            if (kind == Binding.Kind.COHESION) json.writeNumberField("group", Long.parseLong(binding.name()));
            else json.writeStringField("name", binding.name());
            String[] members =
                    binding.containers().stream().filter(known::contains).toArray(String[]::new);
            json.writeFieldName("containers");
            json.writeArray(members, 0, members.length);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void vector(String field, double... values) throws IOException {
        json.writeFieldName(field);
        json.writeArray(values, 0, values.length);
    }

    private void text(String field, @Nullable String value) throws IOException {
        if (value != null && !value.isEmpty()) json.writeStringField(field, value);
    }
}
