package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.schemas.entity.PoseRecords;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store as a ledger. A record is encoded once, for the changelog, the cache and RocksDB alike. */
record LoggedLedger(Records records, ControlRows rows, Wire wire, boolean alwaysWhole, Changelog.Writer changelogs)
        implements Ledger {
    @Override
    public @Nullable Header header(String key) {
        return records.header(key);
    }

    @Override
    public EntityRecord record(String key) {
        return records.record(key);
    }

    @Override
    public void put(String key, EntityRecord record, Header header) {
        byte[] bytes = wire.entities().encode(record);
        records.put(key, header, bytes);
        changelogs.append(Changelog.ENTITIES, key, bytes);
    }

    @Override
    public void putPose(String key, EntityRecord pose, Header header) {
        long base = alwaysWhole || pose.getTransaction() != null ? 0 : records.baseFor(key, header.version());
        if (base == 0) {
            Ledger.super.putPose(key, pose, header);
            return;
        }
        PoseRecords.strip(pose, base);
        byte[] bytes = wire.entities().encode(pose);
        records.putPose(key, header, bytes);
        changelogs.append(Changelog.ENTITIES, PoseRecords.keyOf(key), bytes);
    }

    @Override
    public void remove(String key) {
        records.put(key, null, null);
        changelogs.append(Changelog.ENTITIES, PoseRecords.keyOf(key), null);
        changelogs.append(Changelog.ENTITIES, key, null);
    }

    @Override
    public List<String> keysIn(String place, String after, int limit) {
        return records.lists().keysIn(place, after, limit);
    }

    @Override
    public List<String> keys(String after, int limit) {
        return records.lists().keys(after, limit);
    }

    @Override
    public long countInScope(String scope) {
        return records.countInScope(scope);
    }

    @Override
    public @Nullable ControlRow row(String name) {
        return rows.get(name);
    }

    @Override
    public void putRow(String name, ControlRow row) {
        byte[] bytes = wire.control().encode(row);
        rows.put(name, bytes);
        changelogs.append(Changelog.CONTROL, name, bytes);
    }

    @Override
    public void removeRow(String name) {
        rows.put(name, null);
        changelogs.append(Changelog.CONTROL, name, null);
    }

    @Override
    public List<String> rowNames(String prefix) {
        return rows.names(prefix);
    }
}
