package dev.meshkeep.history.versions;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Versions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes back through the versions of one key, in batches that grow as far as the size of its states allows. */
final class OlderVersions {
    private static final int MAX_BATCH = 2_000;
    private static final int BATCH_BYTES = 64 << 20;

    private final Versions source;
    private final String key;
    private final Deque<Version> batch = new ArrayDeque<>();
    private History.Cursor cursor;
    private int size;
    private boolean isLastBatch;

    OlderVersions(Versions source, String key, History.Cursor from, int firstBatch) {
        this.source = source;
        this.key = key;
        cursor = from;
        size = firstBatch;
    }

    /** Null after the oldest. */
    @Nullable
    Version next() {
        while (batch.isEmpty() && !isLastBatch) read();
        Version next = batch.poll();
        if (next != null) cursor = History.Cursor.after(next);
        return next;
    }

    private void read() {
        List<Version> found = source.versionsOf(key, cursor.untilMs(), size);
        isLastBatch = found.size() < size;
        // Several versions may share a millisecond, and those that were met come again.
        found.stream()
                .filter(version -> version.offset() < cursor.beforeOffset())
                .forEach(batch::add);
        int largest = found.stream()
                .mapToInt(version -> version.record().getEntity().getState().remaining())
                .max()
                .orElse(0);
        size = batch.isEmpty() ? 2 * size : Math.max(size, Math.min(MAX_BATCH, BATCH_BYTES / (largest + 1)));
    }
}
