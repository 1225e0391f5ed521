package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.MeshConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** Tells how far the projection is behind, whichever process writes it. Safe on any thread. */
public final class ProjectionWatch implements AutoCloseable {
    /**
     * How the projection stands.
     *
     * @param state {@code following}, {@code building}, {@code halted} or {@code unreachable}
     * @param behind about how many records of the log it has yet to apply
     * @param syncedAt it has everything that was accepted before this time, in Unix milliseconds; 0 if that is not known
     * @param problem what is wrong, or empty
     */
    public record Status(String state, long behind, long syncedAt, String problem) {}

    private final Database database;
    private final Admin admin;
    private final List<TopicPartition> partitions;
    private Map<TopicPartition, Long> applied = Map.of();
    private volatile Status last = new Status("building", 0, 0, "");

    public ProjectionWatch(Database database, MeshConfig config, int partitionCount) {
        this.database = database;
        admin = config.admin();
        partitions = IntStream.range(0, partitionCount)
                .mapToObj(partition -> new TopicPartition(config.topics().entities(), partition))
                .toList();
    }

    /** What the last {@link #look} found. */
    public Status last() {
        return last;
    }

    /** While the database is away, the lag goes on growing from what it had last. */
    public synchronized Status look() {
        Map<TopicPartition, Long> ends = LogReader.ends(admin, partitions);
        try {
            if (!database.hasProjection()) {
                applied = Map.of();
                return found("building", ends, 0, "");
            }
            ProjectionState state = database.transact(ProjectionState::read);
            boolean isHalted = !state.halted().isEmpty();
            applied = isHalted ? Map.of() : state.offsets();
            return found(
                    isHalted ? "halted" : state.complete() ? "following" : "building",
                    ends,
                    state.syncedAt(),
                    state.halted());
        } catch (UnavailableException e) {
            return found("unreachable", ends, last.syncedAt(), String.valueOf(e.getMessage()));
        }
    }

    private Status found(String state, Map<TopicPartition, Long> ends, long syncedAt, String problem) {
        long behind = ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - applied.getOrDefault(end.getKey(), 0L)))
                .sum();
        last = new Status(state, behind, syncedAt, problem);
        return last;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
