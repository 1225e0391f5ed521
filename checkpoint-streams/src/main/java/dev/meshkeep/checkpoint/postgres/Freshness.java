package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.request.SharedBarrier;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.transport.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** Runs queries only once the projection has all that was in the log when the read began. Safe on any thread. */
public final class Freshness implements AutoCloseable {
    private static final Retry CATCHING_UP =
            Retry.backingOff(Duration.ofMillis(1), Duration.ofMillis(50)).within(Duration.ofSeconds(15));

    private final Database database;
    private final Admin admin;
    private final String worldId;
    private final SharedBarrier<Map<TopicPartition, Long>> barrier;

    public Freshness(Database database, MeshConfig config, Requester requester) {
        this.database = database;
        List<TopicPartition> partitions;
        try (LogReader log = new LogReader(config)) {
            worldId = log.idOf(config.topics().entities());
            partitions = Follower.partitionsOf(log, config.topics());
        }
        Admin client = config.admin();
        admin = client;
        barrier = new SharedBarrier<>(
                () -> requester.barrier().thenApplyAsync(done -> LogReader.ends(client, partitions)));
    }

    public Database database() {
        return database;
    }

    /** The database, once it has caught up. */
    public Database caughtUp() {
        return read(true, sql -> database);
    }

    /** Even a read that need not be fresh is refused while the projection is only partly built. */
    public <T> T read(boolean fresh, Database.Work<T> query) {
        Map<TopicPartition, Long> ends = fresh ? barrier.await() : Map.of();
        return CATCHING_UP
                .until(() -> readIfAt(ends, query), Optional::isPresent)
                .orElseThrow(
                        () -> new UnavailableException("the PostgreSQL projection has not caught up with the log"));
    }

    private <T> Optional<T> readIfAt(Map<TopicPartition, Long> ends, Database.Work<T> query) {
        return database.transact(sql -> {
            if (!Database.hasProjection(sql)) return Optional.empty();
            ProjectionState state = ProjectionState.read(sql);
            if (!state.halted().isEmpty()) throw new UnavailableException(state.halted());
            boolean ready = state.complete()
                    && state.worldId().equals(worldId)
                    && ProjectionState.covers(state.offsets(), ends);
            return ready ? Optional.of(query.run(sql)) : Optional.empty();
        });
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
