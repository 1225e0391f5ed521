package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.request.SharedBarrier;
import dev.meshkeep.schemas.MeshConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** Runs queries only once the projection has all that was in the log when the read began. Safe on any thread. */
public final class Freshness implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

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

    /** Even a read that need not be fresh is refused while the projection is only partly built. */
    public <T> T read(boolean fresh, Database.Work<T> query) {
        Map<TopicPartition, Long> ends = fresh ? barrier.await() : Map.of();
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE.toNanos(); ; pause = Math.min(pause * 3 / 2, LONGEST_PAUSE.toNanos())) {
            Optional<T> answer = database.transact(sql -> {
                if (!Database.hasProjection(sql)) return Optional.empty();
                ProjectionState state = ProjectionState.read(sql);
                if (!state.halted().isEmpty()) throw new UnavailableException(state.halted());
                boolean ready = state.complete()
                        && state.worldId().equals(worldId)
                        && ProjectionState.covers(state.offsets(), ends);
                return ready ? Optional.of(query.run(sql)) : Optional.empty();
            });
            if (answer.isPresent()) return answer.get();
            if (System.nanoTime() - start > TIMEOUT.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new UnavailableException("the PostgreSQL projection has not caught up with the log");
            }
            LockSupport.parkNanos(pause);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
