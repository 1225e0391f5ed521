package dev.meshkeep.checkpoint.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Tail;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The entity types that workers have declared, from the assignments topic. Safe on any thread. */
public final class Layouts implements AutoCloseable {
    private final Tail tail;
    private final Framing<Assignment> framing;

    private final Map<String, TreeMap<Integer, TypeInfo>> byName = new HashMap<>();

    public Layouts(MeshConfig config) {
        framing = Wire.of(config).assignments();
        tail = new Tail(config, config.topics().assignments());
    }

    /** Takes in what was declared since the last call. */
    public synchronized Layouts refreshed() {
        tail.readNew(() -> {}, logged -> {
            if (logged.value() != null
                    && new String(logged.key(), UTF_8).startsWith(Topics.TYPE_PREFIX)
                    && framing.decode(logged.value()).getBody() instanceof TypeInfo type) {
                byName.computeIfAbsent(type.getName(), name -> new TreeMap<>()).put(type.getVersion(), type);
            }
        });

        return this;
    }

    /** An entity's state, read by the layout of the version that saved it, or else by the newest. */
    public synchronized State stateOf(Entity entity) {
        TreeMap<Integer, TypeInfo> versions = byName.getOrDefault(entity.getTypeName(), new TreeMap<>());
        return State.of(
                entity,
                version -> versions.isEmpty()
                        ? null
                        : versions.getOrDefault(version, versions.lastEntry().getValue()));
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
