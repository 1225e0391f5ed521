package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.Wire;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One spell of writing the projection. It ends when something fails, or another process has taken over. */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long SIGN_OF_LIFE_MS = 1_000;
    private static final long SYNC_EVERY_MS = 2_000;

    /** A rebuild cannot see deletes whose tombstones have expired, and history would keep those entities alive. */
    private static final String CLOSE_HISTORIES = """
            insert into history (%s) select %s
            from (select distinct on (key) * from history order by key desc, log_offset desc) last
            where change <> 'DELETED' and not exists (select from entity where key = last.key)
                and not exists (select from message where key = last.key)
            """.formatted(
                    Columns.NAMES,
                    Columns.namesWith(Map.of(
                            "log_offset", "log_offset + 1",
                            "logged_at_ms", "?",
                            "version", "version + 1",
                            "change", "'DELETED'",
                            "saved_by", "''",
                            "reason", "'deleted while the projection was away'",
                            "atomic_save", "null",
                            "state", "''")));

    private final Database database;
    private final MeshConfig config;
    private final LogReader log;
    private final FieldsColumn fields;
    private final long writer;
    private final String worldId;
    private final List<TopicPartition> partitions;
    private final long windowMs;
    private final long deleteRetentionMs;
    private final Map<TopicPartition, Long> offsets = new HashMap<>();
    private Map<TopicPartition, Long> savedOffsets = Map.of();
    private long syncedAt;
    private boolean complete;

    Follower(Database database, MeshConfig config, LogReader log, FieldsColumn fields, long writer) {
        this.fields = fields;
        this.database = database;
        this.config = config;
        this.log = log;
        this.writer = writer;
        String entities = config.topics().entities();
        worldId = log.idOf(entities);
        partitions = partitionsOf(log, config.topics());
        ToLongFunction<String> settings = log.settingsOf(entities);
        windowMs = settings.applyAsLong("min.compaction.lag.ms");
        deleteRetentionMs = settings.applyAsLong("delete.retention.ms");
    }

    /** The entities, and the control rows for the fences among them. */
    static List<TopicPartition> partitionsOf(LogReader log, Topics topics) {
        return Stream.of(topics.entities(), topics.control())
                .flatMap(topic -> log.partitionsOf(topic).stream())
                .toList();
    }

    /** Follows the log for as long as wanted, and calls back after each commit. */
    void run(BooleanSupplier wanted, Runnable committed) {
        if (!resume()) return;
        log.seek(offsets);
        HistoryTable history = database.transact(HistoryTable::new);
        Wire wire = Wire.of(config);
        long goalAt = System.currentTimeMillis();
        Map<TopicPartition, Long> goal = log.ends(partitions);
        long committedAt = 0;
        while (wanted.getAsBoolean()) {
            Batch batch = new Batch(config.topics(), wire);
            boolean isFilling = fields.hasWork();
            boolean advanced = fill(batch, isFilling ? Duration.ZERO : POLL);
            long now = System.currentTimeMillis();
            if (goal == null && now - goalAt > SYNC_EVERY_MS) {
                goalAt = now;
                goal = log.ends(partitions);
            }
            if (!advanced && !isFilling && now - committedAt < SIGN_OF_LIFE_MS) continue;
            if (advanced && now - syncedAt > deleteRetentionMs) {
                rebuild();
                return;
            }
            boolean reached = goal != null && ProjectionState.covers(offsets, goal);
            if (!commit(batch, history, reached ? goalAt : 0)) return;
            if (reached) goal = null;
            committedAt = now;
            committed.run();
        }
    }

    /** Finds where to go on, and says whether it can. */
    private boolean resume() {
        ProjectionState state = database.transact(ProjectionState::read);
        Map<TopicPartition, Long> ends = log.ends(partitions);
        if (!state.offsets().isEmpty()
                && (!state.halted().isEmpty()
                        || !state.worldId().equals(worldId)
                        || !ProjectionState.covers(ends, state.offsets()))) {
            // This may now be the only copy of the world, so nothing but an operator's word empties it.
            String why = "the database holds a world that Kafka does not have, or has only an older part of; restore it"
                    + " with `meshkeep import DATABASE` if you need it, then run `meshkeep postgres rebuild`";
            database.transact(sql -> sql.update("update projection set halted = ?", why));
            throw new UnavailableException(why);
        }
        long now = System.currentTimeMillis();
        savedOffsets = state.offsets();
        complete = state.complete();
        syncedAt = state.offsets().isEmpty() || ProjectionState.covers(state.offsets(), ends) ? now : state.syncedAt();
        if (Math.abs(now - syncedAt) > deleteRetentionMs) {
            rebuild();
            return false;
        }
        offsets.putAll(log.starts(partitions));
        state.offsets().forEach((partition, offset) -> offsets.merge(partition, offset, Math::max));
        return true;
    }

    private void rebuild() {
        LOG.warn("the PostgreSQL projection is further behind than Kafka keeps deletes, so it is built again");
        database.transact(sql -> {
            if (isStillTheWriter(sql)) ProjectionState.empty(sql, worldId);
            return true;
        });
    }

    /** Takes what has arrived, and says whether the log has moved on. */
    private boolean fill(Batch batch, Duration wait) {
        boolean advanced = false;
        while (!batch.isFull()) {
            ConsumerRecords<byte[], byte[]> records = log.poll(advanced ? Duration.ZERO : wait);
            if (records.nextOffsets().isEmpty()) break;
            records.forEach(batch::add);
            records.nextOffsets().forEach((partition, next) -> offsets.put(partition, next.offset()));
            advanced = true;
        }
        return advanced;
    }

    private boolean commit(Batch batch, HistoryTable history, long reachedAt) {
        boolean finishesBuild = reachedAt > 0 && !complete;
        try (Sql sql = database.begin(finishesBuild ? Sql.LONG_PATIENCE : Sql.PATIENCE)) {
            if (!isStillTheWriter(sql)) return false;
            if (!ProjectionState.read(sql).offsets().equals(savedOffsets)) {
                LOG.warn(
                        "PostgreSQL has lost commits, as after a failover, so the projection goes on from what it has");
                return false;
            }
            fields.step(sql);
            batch.write(sql, fields, history, System.currentTimeMillis() - windowMs);
            saveOffsets(sql);
            if (finishesBuild) {
                long goneAt = !history.wasEmpty() && sql.update(CLOSE_HISTORIES, reachedAt) > 0 ? reachedAt : 0;
                sql.update(
                        "update projection set complete = true, pruned_until_ms = 0, history_since_ms = greatest(history_since_ms, ?)",
                        goneAt);
                sql.update("analyze entity");
            }
            if (reachedAt > 0) syncedAt = reachedAt;
            sql.update(
                    "update projection set world_id = ?, synced_at_ms = ?, history_until_ms = greatest(history_until_ms, ?)",
                    worldId,
                    syncedAt,
                    reachedAt);
            sql.commit();
            savedOffsets = Map.copyOf(offsets);
            complete |= finishesBuild;
            return true;
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    private boolean isStillTheWriter(Sql sql) throws SQLException {
        // A process that froze here would keep its successor waiting for the row.
        sql.update("set local idle_in_transaction_session_timeout = '30s'");
        return sql.update("update projection set writer_seen_at = now() where writer = ?", writer) == 1;
    }

    private void saveOffsets(Sql sql) throws SQLException {
        sql.update(
                """
                insert into progress select * from unnest(?::text[], ?::int4[], ?::int8[])
                on conflict (topic, partition) do update set next_offset = excluded.next_offset
                where progress.next_offset <> excluded.next_offset""",
                offsets.keySet().stream().map(TopicPartition::topic).toList(),
                sql.array(
                        "int4",
                        offsets.keySet().stream().map(TopicPartition::partition).toArray(Integer[]::new)),
                sql.array("int8", offsets.values().toArray(Long[]::new)));
    }
}
