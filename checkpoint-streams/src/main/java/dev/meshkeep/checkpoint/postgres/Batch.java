package dev.meshkeep.checkpoint.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.SenderRow;
import dev.meshkeep.schemas.wire.Wire;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What was read from Kafka since the last commit. */
final class Batch {
    private static final int MAX_RECORDS = 10_000;
    private static final int MAX_BYTES = 16 << 20;

    /** Only accepted versions are in the topic, so its order is the epoch rule's, a fresh start after a delete included. */
    private static final String UPSERT = """
            insert into entity (%s, fields, fields_digest) %s on conflict (key) do update
            set %s, fields = excluded.fields, fields_digest = excluded.fields_digest
            where excluded.log_offset > entity.log_offset""".formatted(Columns.NAMES, Columns.WITH_FIELDS, Columns.SET_TO_EXCLUDED);

    private record Known(long version, long digest) {}

    private final Topics topics;
    private final Wire wire;
    private final List<Version> versions = new ArrayList<>();

    /** By key, in order, since the index likes that; empty where the entity is gone. */
    private final Map<String, Optional<Version>> latest = new TreeMap<>();

    /** By key, the last pose record if no whole one has followed it. */
    private final Map<String, Version> poses = new TreeMap<>();

    private final Set<Long> fenced = new HashSet<>();
    private final MessageBatch messages = new MessageBatch();
    private int records;
    private long bytes;

    Batch(Topics topics, Wire wire) {
        this.topics = topics;
        this.wire = wire;
    }

    void add(ConsumerRecord<byte[], byte[]> logged) {
        records++;
        bytes += logged.serializedValueSize();
        String key = new String(logged.key(), UTF_8);
        if (logged.topic().equals(topics.control())) {
            if (logged.value() != null
                    && wire.control().decode(logged.value()).getBody() instanceof SenderRow sender
                    && sender.getFenced()) {
                fenced.add(HexFormat.fromHexDigitsToLong(key, key.length() - 16, key.length()));
            }
        } else if (MessageRecords.isKey(key)) {
            messages.add(key, logged.value() == null ? null : versionOf(key, logged));
        } else if (logged.value() != null) {
            add(versionOf(PoseRecords.entityOf(key), logged));
        } else if (!PoseRecords.isKey(key)) {
            latest.put(key, Optional.empty());
            poses.remove(key);
        }
    }

    private Version versionOf(String key, ConsumerRecord<byte[], byte[]> logged) {
        return new Version(
                key, logged.offset(), logged.timestamp(), wire.entities().decode(logged.value()));
    }

    private void add(Version version) {
        versions.add(version);
        if (version.isPose()) {
            poses.put(version.key(), version);
        } else {
            latest.put(version.key(), version.isDeleted() ? Optional.empty() : Optional.of(version));
            poses.remove(version.key());
        }
    }

    boolean isFull() {
        return records >= MAX_RECORDS || bytes >= MAX_BYTES;
    }

    /** @param compactableBeforeMs Kafka may have dropped the predecessors of versions older than this */
    void write(Sql sql, FieldsColumn fields, HistoryTable history, long compactableBeforeMs) throws SQLException {
        Map<String, Known> stored = versions.isEmpty() ? Map.of() : findStored(sql);
        writeHistory(sql, history, new HashMap<>(stored), compactableBeforeMs);
        messages.write(sql, history);
        List<String> gone = latest.entrySet().stream()
                .filter(entry -> entry.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        if (!gone.isEmpty()) sql.update("delete from entity where key = any(?)", gone);
        List<Version> saved = latest.values().stream().flatMap(Optional::stream).toList();
        create(
                sql,
                fields,
                saved.stream().filter(one -> !stored.containsKey(one.key())).toList());
        replace(
                sql,
                fields,
                saved.stream().filter(one -> stored.containsKey(one.key())).toList());
        if (!poses.isEmpty()) sql.update(Columns.MOVE, Columns.arraysOfPoses(sql, List.copyOf(poses.values())));
        for (long incarnation : fenced) sql.update("insert into fenced values (?) on conflict do nothing", incarnation);
    }

    private static void create(Sql sql, FieldsColumn fields, List<Version> saved) throws SQLException {
        if (saved.isEmpty()) return;
        try (BinaryCopy copy = sql.copyInto("entity", Columns.NAMES + ", fields, fields_digest")) {
            for (Version version : saved) {
                Columns.copy(version, copy, 2);
                fields.copy(version.record().getEntity(), copy);
            }
            copy.finish();
        }
    }

    private static void replace(Sql sql, FieldsColumn fields, List<Version> saved) throws SQLException {
        if (saved.isEmpty()) return;
        List<Object> parameters = new ArrayList<>(List.of(fields.salt()));
        Collections.addAll(parameters, Columns.arraysOf(sql, saved));
        parameters.add(fields.of(sql, saved));
        sql.update(UPSERT, parameters.toArray());
    }

    private Map<String, Known> findStored(Sql sql) throws SQLException {
        Map<String, Known> known = new HashMap<>();
        // The lateral join keeps to the index, whatever a plan that was made for an empty table would prefer.
        sql.list(
                        "select e.* from unnest(?::text[]) k, lateral (select key, version, digest from entity where key = k limit 1) e",
                        row -> Map.entry(row.getString(1), new Known(row.getLong(2), row.getLong(3))),
                        versions.stream().map(Version::key).collect(Collectors.toCollection(TreeSet::new)))
                .forEach(entry -> known.put(entry.getKey(), entry.getValue()));
        return known;
    }

    private void writeHistory(Sql sql, HistoryTable history, Map<String, Known> known, long compactableBeforeMs)
            throws SQLException {
        List<Version> changes = new ArrayList<>();
        long lastGapMs = 0;
        for (Version version : versions) {
            EntityRecord record = version.record();
            Known before = known.get(version.key());
            if (version.isPose()) {
                if (before != null && before.version() >= record.getBase()) {
                    known.put(version.key(), new Known(record.getVersion(), before.digest()));
                }
            } else {
                long digest = Columns.digestOf(record.getEntity());
                known.compute(
                        version.key(),
                        (key, old) -> version.isDeleted() ? null : new Known(record.getVersion(), digest));
                if (before == null
                        || before.digest() != digest
                        || version.isDeleted()
                        || record.getChange() == Change.EDITED
                        || record.getTransaction() != null) {
                    changes.add(version);
                }
            }
            long step = record.getVersion() - (before == null ? 0 : before.version());
            if (step != 0 && step != 1 && version.loggedAt() < compactableBeforeMs) {
                lastGapMs = Math.max(lastGapMs, version.loggedAt());
            }
        }
        history.add(sql, changes);
        if (lastGapMs > 0) {
            sql.update(
                    "update projection set history_since_ms = greatest(history_since_ms, ?) where history_until_ms < ?",
                    lastGapMs,
                    lastGapMs);
        }
    }
}
