package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Notes;
import dev.meshkeep.schemas.MeshConfig;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** A rollback to one time that ran between two others, all in Unix milliseconds. Later rollbacks must allow for it. */
public record FinishedRollback(long toMs, long beganMs, long endedMs) {
    private static final String PREFIX = "rollback/";

    public static List<FinishedRollback> read(MeshConfig config) {
        try (LogReader log = new LogReader(config)) {
            return Notes.read(log, config.topics(), PREFIX).entrySet().stream()
                    .map(note -> {
                        String[] times = note.getKey().split("/", 2);
                        return new FinishedRollback(
                                Long.parseLong(times[0]), Long.parseLong(times[1]), note.getValue());
                    })
                    .toList();
        }
    }

    public void write(MeshConfig config) {
        Notes.write(config, PREFIX + toMs + "/" + beganMs, endedMs);
    }

    /**
     * The time from which trades concern a rollback. One that goes back to before another ended brings back the trades that
     * the other undid, so these count too.
     *
     * @throws IllegalArgumentException if the world of that time may show half of a rollback
     */
    static long tradesMatterSince(long timeMs, List<FinishedRollback> all) {
        long sinceMs = timeMs;
        for (FinishedRollback other : all.stream()
                .sorted(Comparator.comparingLong(FinishedRollback::endedMs).reversed())
                .toList()) {
            if (other.beganMs <= timeMs && timeMs < other.endedMs) {
                throw new IllegalArgumentException(
                        "another rollback was under way at that time; choose one before %s or from %s on"
                                .formatted(Instant.ofEpochMilli(other.beganMs), Instant.ofEpochMilli(other.endedMs)));
            }
            if (other.endedMs > sinceMs) sinceMs = Math.min(sinceMs, other.toMs);
        }
        return sinceMs;
    }
}
