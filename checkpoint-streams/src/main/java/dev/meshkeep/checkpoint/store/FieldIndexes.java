package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.query.engine.Field;
import dev.meshkeep.query.engine.Range;
import dev.meshkeep.query.engine.TypeFields;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One partition's indexes of fields. They list the records as RocksDB has them, and change in the same write. So they need no
 * recovery of their own, and many saves of a busy entity cost one update. The rule never sees them.
 */
final class FieldIndexes {
    private static final Logger LOG = LoggerFactory.getLogger(FieldIndexes.class);
    private static final byte[] LISTED = {};

    /** A step of a build holds up the next commit while it reads this many records, or bytes. */
    private static final int RECORDS_PER_STEP = 512;

    private static final int BYTES_PER_STEP = 2 << 20;

    private final Disk disk;
    private final Framing<EntityRecord> framing;
    private volatile Map<String, FieldIndex> byId = Map.of();
    private Map<String, List<FieldIndex>> byType = Map.of();

    /** The record's RocksDB key from which the build goes on. A restart begins again. */
    private String cursor = "";

    FieldIndexes(Disk disk, Framing<EntityRecord> framing) {
        this.disk = disk;
        this.framing = framing;
        List<FieldIndex> stored = new ArrayList<>();
        disk.scan(RocksFormat.FIELD_INDEXES, "", (id, definition) -> {
            FieldIndex index = FieldIndex.decode(id, definition.get());
            if (index == null) drop(id);
            else stored.add(index);
            return true;
        });
        use(stored);
    }

    /** The id of a field's index, if queries can use it. Safe on any thread. */
    Optional<String> ready(TypeFields type, Field field) {
        return Optional.ofNullable(byId.get(FieldIndex.idOf(type, field)))
                .filter(index -> index.ready)
                .map(index -> index.id);
    }

    /** Safe on any thread. */
    boolean has(List<FieldIndex> wanted) {
        return byId.keySet().equals(wanted.stream().map(index -> index.id).collect(Collectors.toSet()));
    }

    /** Keeps these and no others. Nobody else may use the store meanwhile. */
    void keep(List<FieldIndex> wanted) {
        Map<String, FieldIndex> before = byId;
        use(wanted.stream().map(index -> before.getOrDefault(index.id, index)).toList());
        before.keySet().stream().filter(id -> !byId.containsKey(id)).forEach(this::drop);
        byId.values().stream().filter(index -> !before.containsKey(index.id)).forEach(this::define);
        cursor = "";
    }

    /**
     * Stages the entries of a record that is being staged itself.
     *
     * @param before how RocksDB has it filed
     * @param record null if it is removed
     */
    void stage(String key, @Nullable IndexEntry before, @Nullable IndexEntry after, byte @Nullable [] record) {
        if (byType.isEmpty() || (of(before).isEmpty() && of(after).isEmpty())) return;
        EntityRecord old = before == null || of(before).isEmpty()
                ? null
                : decode(disk.get(RocksFormat.recordsIn(before.place()) + key));
        EntityRecord next = of(after).isEmpty() ? null : decode(record);
        Stream.concat(of(before).stream(), of(after).stream()).distinct().forEach(index -> {
            byte[] from = index.entryOf(key, old);
            byte[] to = index.entryOf(key, next);
            // During a build it may have moved from a place that is still to come to one that is done.
            if (Arrays.equals(from, to) && index.ready) return;
            if (from != null) disk.stage(from, null);
            if (to != null) disk.stage(to, LISTED);
        });
    }

    /** Lists some more records in the indexes that are not ready, and says whether any are left. No commit may run meanwhile. */
    boolean build() {
        List<FieldIndex> unfinished =
                byId.values().stream().filter(index -> !index.ready).toList();
        if (unfinished.isEmpty()) return false;
        String[] next = {""};
        long[] recordsAndBytes = {0, 0};
        disk.scan(RocksFormat.RECORDS, cursor, (placeAndKey, value) -> {
            byte[] bytes = value.get();
            EntityRecord record = framing.decode(bytes);
            String key = placeAndKey.substring(placeAndKey.indexOf(0) + 1);
            for (FieldIndex index : unfinished) {
                byte[] entry = index.entryOf(key, record);
                if (entry != null) disk.put(entry, LISTED);
            }
            recordsAndBytes[1] += bytes.length;
            if (++recordsAndBytes[0] < RECORDS_PER_STEP && recordsAndBytes[1] < BYTES_PER_STEP) return true;
            next[0] = Disk.after(placeAndKey);
            return false;
        });
        cursor = next[0];
        if (!cursor.isEmpty()) return true;
        unfinished.forEach(index -> index.ready = true);
        unfinished.forEach(this::define);
        LOG.debug("Built the indexes {} of a partition", unfinished);
        return false;
    }

    private List<FieldIndex> of(@Nullable IndexEntry filed) {
        return filed == null || filed.deleted() ? List.of() : byType.getOrDefault(filed.type(), List.of());
    }

    private @Nullable EntityRecord decode(byte @Nullable [] record) {
        return record == null ? null : framing.decode(record);
    }

    private void use(List<FieldIndex> indexes) {
        byId = indexes.stream().collect(Collectors.toMap(index -> index.id, index -> index, (same, again) -> same));
        byType = new HashMap<>();
        for (FieldIndex index : byId.values())
            index.typeNames()
                    .forEach(type -> byType.computeIfAbsent(type, unused -> new ArrayList<>())
                            .add(index));
    }

    private void define(FieldIndex index) {
        disk.put((RocksFormat.FIELD_INDEXES + index.id).getBytes(UTF_8), index.encode());
    }

    private void drop(String id) {
        disk.delete(List.of(
                Range.only((RocksFormat.FIELD_INDEXES + id).getBytes(UTF_8)), Range.only(RocksFormat.entriesOf(id))));
    }
}
