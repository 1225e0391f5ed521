package dev.meshkeep.lab.bench.load;

import dev.meshkeep.embedded.PostgresServer;
import java.util.Map;

/** The baselines' PostgreSQL, which is tuned for writes and keeps fsync. */
public final class TunedPostgres {
    private static final Map<String, String> TUNING = Map.ofEntries(
            Map.entry("shared_buffers", "2GB"),
            Map.entry("wal_buffers", "64MB"),
            Map.entry("max_wal_size", "16GB"),
            Map.entry("wal_init_zero", "off"),
            Map.entry("checkpoint_timeout", "30min"),
            Map.entry("max_connections", "200"),
            Map.entry("jit", "off"),
            // Left to itself, the planner may read the whole table for each batch.
            Map.entry("enable_seqscan", "off"),
            Map.entry("enable_hashjoin", "off"),
            Map.entry("enable_mergejoin", "off"));

    private TunedPostgres() {}

    public static PostgresServer start() {
        return PostgresServer.start(TUNING);
    }
}
