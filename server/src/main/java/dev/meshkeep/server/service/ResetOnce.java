package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Notes;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.store.StoreRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code reset-persistence}. That it was done is noted in Kafka, so no restart and no new instance does it again. */
final class ResetOnce {
    private static final Logger LOG = LoggerFactory.getLogger(ResetOnce.class);
    private static final String NOTE = "reset-persistence";

    private ResetOnce() {}

    static void start(
            MeshConfig config, @Nullable OrchestratorService mesh, StoreRoutes.Clearing clearing, Parts parts) {
        boolean isEmpty;
        try (LogReader log = new LogReader(config)) {
            long doneAt = doneAt(log, config);
            if (doneAt != 0) {
                LOG.warn(
                        "reset-persistence was carried out at {}, and deletes nothing now; remove it, and use `meshkeep clear` to empty the world again",
                        Instant.ofEpochMilli(doneAt));
                return;
            }
            isEmpty = log.firstLoggedAt(log.partitionsOf(config.topics().entities()))
                    .isEmpty();
        }
        if (isEmpty) {
            // Whatever its roles: the world that is restored into a new Kafka must not be deleted at the next start.
            Notes.write(config, NOTE, System.currentTimeMillis());
        } else if (mesh != null) {
            AtomicBoolean done = new AtomicBoolean();
            parts.await("the reset", done::get);
            parts.own(new PeriodicTasks()).every(Duration.ofMillis(100), "reset the world", () -> {
                if (done.get() || !mesh.isConnected()) return;
                LOG.info("reset-persistence deleted {} records", clearing.clear(NOTE));
                Notes.write(config, NOTE, System.currentTimeMillis());
                done.set(true);
            });
        }
    }

    /** For a start without the setting that has the mesh to itself. Among several instances, another may still have it. */
    static void allowAgain(MeshConfig config) {
        try (LogReader log = new LogReader(config)) {
            if (doneAt(log, config) != 0) Notes.write(config, NOTE, 0);
        }
    }

    private static long doneAt(LogReader log, MeshConfig config) {
        return Notes.read(log, config.topics(), NOTE).getOrDefault("", 0L);
    }
}
