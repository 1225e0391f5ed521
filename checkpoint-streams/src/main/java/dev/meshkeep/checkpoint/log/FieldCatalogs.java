package dev.meshkeep.checkpoint.log;

import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.SchemaCatalog;
import java.util.Map;

/** Follows the fields that workers declare. It connects at the first call. Safe on any thread. */
public final class FieldCatalogs implements AutoCloseable {
    private final Tail tail;
    private final Framing<Assignment> framing;
    private final SchemaCatalog schemas = new SchemaCatalog();
    private Map<String, Object> known = Map.of();
    private FieldCatalog fields = new FieldCatalog(schemas);

    public FieldCatalogs(MeshConfig config) {
        framing = Wire.of(config).assignments();
        tail = new Tail(config, config.topics().assignments());
    }

    /** With all that was declared before this call. It is the same object for as long as nothing is. */
    public synchronized FieldCatalog current() {
        Catalogs.readNew(tail, framing, schemas);
        Map<String, Object> now = schemas.assignments();
        if (!now.equals(known)) fields = new FieldCatalog(schemas);
        known = now;
        return fields;
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
