package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.IntentRange;
import dev.meshkeep.schemas.event.MailboxRow;
import dev.meshkeep.schemas.event.MessageTotalsRow;
import dev.meshkeep.schemas.event.ReplyCountRow;
import dev.meshkeep.schemas.event.SenderRow;
import dev.meshkeep.schemas.event.WatcherRow;
import dev.meshkeep.schemas.wire.Framing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One partition's control rows. Only a row's last value before a commit is encoded and written, so one that comes and goes in
 * between, as an intent does, costs no I/O.
 */
final class ControlRows {
    private static final int HASHES = 1 << 19;
    private static final int MAX_CACHED = 4_096;
    private static final int MAX_CACHED_ROW_BYTES = 256;
    private static final int OVERHEAD_BYTES = 200;

    /** What has become of a row since the commit. */
    private static final class Written {
        boolean wasCommitted;
        /** The changelog does not have it, so its removal needs no record. */
        boolean isNew;

        boolean published;
        int heapBytes;

        @Nullable
        ControlRow row;

        byte @Nullable [] encoded;
    }

    private final Disk disk;
    private final Framing<ControlRow> framing;
    private final Map<String, Written> open = new HashMap<>();

    /** Every create and move asks for the claim on its place. */
    private final Map<String, ControlRow> cached = new HashMap<>();

    /**
     * How many committed rows have each hash of a name, or the highest byte once they were too many to count. A create or a message
     * asks for rows that hardly ever exist, and RocksDB takes longer to say so than to store the record.
     */
    private final byte[] rowsByHash = new byte[HASHES];

    private long openBytes;

    ControlRows(Disk disk, Framing<ControlRow> framing) {
        this.disk = disk;
        this.framing = framing;
        disk.scan(RocksFormat.ROWS, "", (name, value) -> {
            count(name, 1);
            return true;
        });
    }

    @Nullable
    ControlRow get(String name) {
        Written written = open.get(name);
        if (written != null) return written.row;
        ControlRow row = cached.get(name);
        byte[] bytes = row == null ? stored(name) : null;
        if (bytes == null) return row;
        row = framing.decode(bytes);
        if (cached.size() >= MAX_CACHED) cached.clear();
        if (bytes.length <= MAX_CACHED_ROW_BYTES) cached.put(name, row);
        return row;
    }

    /** Safe on any thread. */
    @Nullable
    ControlRow committed(String name) {
        byte[] bytes = disk.get(RocksFormat.ROWS + name);
        return bytes == null ? null : framing.decode(bytes);
    }

    void put(String name, @Nullable ControlRow row) {
        Written written = open.get(name);
        if (written == null) {
            written = new Written();
            written.wasCommitted = cached.remove(name) != null || stored(name) != null;
            written.isNew = !written.wasCommitted;
            open.put(name, written);
        }
        openBytes -= written.heapBytes;
        if (row == null && written.isNew) {
            open.remove(name);
            return;
        }
        written.row = row;
        written.published = false;
        written.encoded = row == null || changesOften(row) ? null : framing.encode(row);
        written.heapBytes = OVERHEAD_BYTES + sizeOf(written);
        openBytes += written.heapBytes;
    }

    void restore(String name, byte @Nullable [] row) {
        put(name, row == null ? null : framing.decode(row));
    }

    List<String> names(String prefix) {
        Set<String> names = new TreeSet<>(Ledger.KEY_ORDER);
        disk.scan(RocksFormat.ROWS + prefix, "", (rest, value) -> names.add(prefix + rest));
        open.forEach((name, written) -> {
            if (written.row == null) {
                names.remove(name);
            } else if (name.startsWith(prefix)) {
                names.add(name);
            }
        });
        return List.copyOf(names);
    }

    long uncommittedBytes() {
        return openBytes;
    }

    void publish(Changelog.Writer changelogs) {
        open.forEach((name, written) -> {
            if (!written.published) changelogs.append(Changelog.CONTROL, name, encoded(written), null);
            written.published = true;
            written.isNew = false;
        });
    }

    void commit() {
        open.forEach((name, written) -> {
            if (written.wasCommitted != (written.row != null)) count(name, written.wasCommitted ? -1 : 1);
            disk.stage(RocksFormat.ROWS + name, encoded(written));
        });
        open.clear();
        openBytes = 0;
    }

    private byte @Nullable [] stored(String name) {
        return rowsByHash[hashOf(name)] != 0 ? disk.get(RocksFormat.ROWS + name) : null;
    }

    private byte @Nullable [] encoded(Written written) {
        if (written.encoded == null && written.row != null) written.encoded = framing.encode(written.row);
        return written.encoded;
    }

    /** Any other is encoded at once, which tells its size. */
    private static boolean changesOften(ControlRow row) {
        Object body = row.getBody();
        return body instanceof SenderRow
                || body instanceof ReplyCountRow
                || body instanceof WatcherRow
                || body instanceof MailboxRow
                || body instanceof MessageTotalsRow
                || body instanceof Intent
                || body instanceof IntentRange;
    }

    private static int sizeOf(Written written) {
        if (written.encoded != null) return 2 * written.encoded.length;
        return written.row != null && written.row.getBody() instanceof Intent intent
                ? AtomicParts.bytesOf(intent.getParts())
                : 0;
    }

    private void count(String name, int change) {
        int hash = hashOf(name);
        if (rowsByHash[hash] != Byte.MAX_VALUE) rowsByHash[hash] = (byte) (rowsByHash[hash] + change);
    }

    private static int hashOf(String name) {
        return Math.floorMod(name.hashCode(), HASHES);
    }
}
