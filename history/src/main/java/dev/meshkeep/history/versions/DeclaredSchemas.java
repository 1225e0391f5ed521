package dev.meshkeep.history.versions;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.log.Tail;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.SchemaCatalog;
import java.util.function.Function;

/** The schemas that workers have declared, from the assignments topic. Safe on any thread. */
public final class DeclaredSchemas implements AutoCloseable {
    private static final long FRESH_NANOS = 1_000_000_000L;

    private long refreshedNanos = System.nanoTime() - FRESH_NANOS;
    private final Tail tail;
    private final Framing<Assignment> framing;
    private final SchemaCatalog catalog = new SchemaCatalog();

    public DeclaredSchemas(MeshConfig config) {
        framing = Wire.of(config).assignments();
        tail = new Tail(config, config.topics().assignments());
    }

    /** Takes in what was declared since the last call. */
    public synchronized DeclaredSchemas refreshed() {
        Catalogs.readNew(tail, framing, catalog);
        refreshedNanos = System.nanoTime();
        return this;
    }

    /** A copy of what is known now. */
    public synchronized SchemaCatalog catalog() {
        SchemaCatalog copy = new SchemaCatalog();
        catalog.assignments().values().forEach(copy::apply);
        return copy;
    }

    /** Asks the catalog, and once more after a refresh if that is refused. The function must not keep it. */
    public synchronized <T> T read(Function<SchemaCatalog, T> question) {
        if (System.nanoTime() - refreshedNanos < FRESH_NANOS) {
            try {
                return question.apply(catalog);
            } catch (IllegalArgumentException perhapsJustDeclared) {
                // It is asked again below.
            }
        }
        return question.apply(refreshed().catalog);
    }

    public synchronized State stateOf(Entity entity) {
        return State.of(entity, catalog);
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
