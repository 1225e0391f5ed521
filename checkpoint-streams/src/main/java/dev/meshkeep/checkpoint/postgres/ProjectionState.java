package dev.meshkeep.checkpoint.postgres;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * How far the projection is.
 *
 * @param complete it has reached the end of the log since it was last emptied
 * @param halted why it no longer follows Kafka, or empty
 * @param syncedAt it has everything that was accepted before this time, in Unix milliseconds
 */
public record ProjectionState(
        String worldId, boolean complete, String halted, long syncedAt, Map<TopicPartition, Long> offsets) {

    /** Reading this also keeps a rebuild from emptying the tables until the transaction ends. */
    public static ProjectionState read(Sql sql) throws SQLException {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        sql.list(
                        "select topic, partition, next_offset from progress",
                        row -> Map.entry(new TopicPartition(row.getString(1), row.getInt(2)), row.getLong(3)))
                .forEach(entry -> offsets.put(entry.getKey(), entry.getValue()));
        return sql.list(
                        "select world_id, complete, halted, synced_at_ms from projection",
                        row -> new ProjectionState(
                                row.getString(1),
                                row.getBoolean(2) && !offsets.isEmpty(),
                                row.getString(3),
                                row.getLong(4),
                                offsets))
                .get(0);
    }

    static boolean covers(Map<TopicPartition, Long> offsets, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> offsets.getOrDefault(end.getKey(), 0L) >= end.getValue());
    }

    /** Empties the projection, so that whoever writes it starts again. The history stays unless the log is another. */
    static void empty(Sql sql, String worldId) throws SQLException {
        boolean isOtherLog = sql.list(
                        "select world_id <> ? or halted <> '' from projection for update",
                        row -> row.getBoolean(1),
                        worldId)
                .get(0);
        sql.update("truncate progress, entity, message, fenced, erased, unconfirmed_rollback");
        sql.update("update projection set world_id = ?, complete = false, halted = '', writer = 0", worldId);
        if (isOtherLog) {
            sql.update("truncate history");
            sql.update("update projection set history_since_ms = 0, history_until_ms = 0");
        }
    }
}
