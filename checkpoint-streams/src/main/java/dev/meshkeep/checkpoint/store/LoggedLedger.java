package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.log.FormerPlace;
import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The store as a ledger. A record is encoded once, for the changelog, the cache and RocksDB alike. Of a key's poses, and of a
 * control row's values, only the last before a commit reaches the changelog.
 */
public final class LoggedLedger implements Ledger {
    private final Records records;
    private final ControlRows rows;
    private final Wire wire;
    private final boolean alwaysWhole;
    private final Changelog.Writer changelogs;
    private long versions;

    LoggedLedger(Records records, ControlRows rows, Wire wire, boolean alwaysWhole, Changelog.Writer changelogs) {
        this.records = records;
        this.rows = rows;
        this.wire = wire;
        this.alwaysWhole = alwaysWhole;
        this.changelogs = changelogs;
    }

    /** Appends what has waited for the end of the transaction. Call it before each commit. */
    public void publish() {
        records.forEachUnpublishedPose(this::publishPose);
        rows.publish(changelogs);
    }

    /** The transaction's first write to a partition takes the broker milliseconds, which a commit should not wait for. */
    public void publishRowsSoFar() {
        rows.publish(changelogs);
    }

    /** How many versions it has taken since the last call, published or not. */
    public long takeVersionCount() {
        long count = versions;
        versions = 0;
        return count;
    }

    private void publishPose(Slot slot, Header header, byte[] pose) {
        if (!alwaysWhole && records.publishAsPose(slot, pose)) {
            changelogs.append(Changelog.ENTITIES, PoseRecords.keyOf(slot.key), pose, null);
        } else {
            publishWhole(slot.key, records.record(slot.key), header);
        }
    }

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
        versions++;
        publishWhole(key, record, header);
    }

    private void publishWhole(String key, EntityRecord record, Header header) {
        byte[] bytes = wire.entities().encode(record);
        Header old = records.header(key);
        records.put(key, header, bytes);
        changelogs.append(Changelog.ENTITIES, key, bytes, formerPlace(key, old, header));
    }

    private static FormerPlace formerPlace(String key, @Nullable Header old, Header now) {
        // The header of a message counts it as deleted, since it is no entity.
        if (old == null || (old.deleted() && !MessageRecords.isKey(key))) return FormerPlace.NONE;
        return old.deleted() || old.place().equals(now.place()) ? FormerPlace.SAME : new FormerPlace(old.place());
    }

    @Override
    public void putPose(String key, EntityRecord pose, Header header) {
        if (pose.getTransaction() != null) {
            Ledger.super.putPose(key, pose, header);
            return;
        }
        versions++;
        Slot slot = records.slot(key);
        PoseRecords.strip(pose, slot.base);
        byte[] bytes = wire.entities().encode(pose);
        records.putUnpublishedPose(slot, header, bytes);
        // A game that gives a reason wants to find the save in the history.
        if (!pose.getReason().isEmpty()) publishPose(slot, header, bytes);
    }

    @Override
    public void remove(String key) {
        records.put(key, null, null);
        if (!MessageRecords.isKey(key)) changelogs.append(Changelog.ENTITIES, PoseRecords.keyOf(key), null, null);
        changelogs.append(Changelog.ENTITIES, key, null, null);
    }

    @Override
    public List<String> keysIn(String place, String after, int limit) {
        return records.lists().keysIn(place, after, limit);
    }

    @Override
    public List<String> keysByPlace(String prefix, String from, int limit) {
        return records.lists().keysByPlace(prefix, from, limit);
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
        rows.put(name, row);
    }

    @Override
    public void removeRow(String name) {
        rows.put(name, null);
    }

    @Override
    public List<String> rowNames(String prefix) {
        return rows.names(prefix);
    }
}
