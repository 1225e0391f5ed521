package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.FieldCatalogs;
import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.MeshConfig;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps PostgreSQL in step with the entities topic, on a thread of its own. Whatever is away, it tries again and
 * catches up. Several processes may run one: one writes, and another takes over when it falls silent.
 */
public final class Projection implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Projection.class);
    private static final Duration RETRY = Duration.ofMillis(500);

    private final Database database;
    private final MeshConfig config;
    private final long writer = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    private final Thread thread = new Thread(this::run, "meshkeep-postgres");
    private volatile boolean open = true;
    private String problem = "";

    private Projection(Database database, MeshConfig config) {
        this.database = database;
        this.config = config;
    }

    public static Projection start(Database database, MeshConfig config) {
        Projection projection = new Projection(database, config);
        projection.thread.setDaemon(true);
        projection.thread.start();
        return projection;
    }

    /** Empties the projection. Whichever process writes it then builds it again from Kafka. */
    public static void rebuild(Database database, MeshConfig config) {
        try (LogReader log = new LogReader(config)) {
            String worldId = log.idOf(config.topics().entities());
            database.migrate();
            database.transact(sql -> {
                ProjectionState.empty(sql, worldId);
                return true;
            });
        }
    }

    private void run() {
        while (open) {
            try {
                database.migrate();
                if (takeOver()) {
                    try (LogReader log = new LogReader(config, RETRY);
                            FieldCatalogs catalogs = new FieldCatalogs(config)) {
                        new Follower(database, config, log, new FieldsColumn(catalogs::current), writer)
                                .run(() -> open, () -> report(""));
                    }
                }
            } catch (LaterReleaseException e) {
                // Trying again would keep an upgraded instance from taking over.
                report(String.valueOf(e.getMessage()));
                return;
            } catch (RuntimeException e) {
                if (open) report(Objects.requireNonNullElse(e.getMessage(), e.toString()));
            }
            if (open) LockSupport.parkNanos(RETRY.toNanos());
        }
    }

    private boolean takeOver() {
        return database.transact(sql -> sql.update("""
                        update projection set writer = ?, writer_seen_at = now()
                        where writer in (0, ?) or abs(extract(epoch from now() - writer_seen_at)) > 4""", writer, writer)) == 1;
    }

    private void report(String now) {
        if (now.equals(problem)) return;
        problem = now;
        if (now.isEmpty()) {
            LOG.info("the PostgreSQL projection follows the log again");
        } else {
            LOG.warn("the PostgreSQL projection waits: {}", now);
        }
    }

    @Override
    public void close() {
        open = false;
        LockSupport.unpark(thread);
        try {
            thread.join(2_000);
            if (thread.isAlive()) {
                thread.interrupt();
            } else if (problem.isEmpty()) {
                database.transact(sql -> sql.update("update projection set writer = 0 where writer = ?", writer));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (UnavailableException e) {
            LOG.debug("the next writer of the projection will wait for this one's silence", e);
        }
    }
}
