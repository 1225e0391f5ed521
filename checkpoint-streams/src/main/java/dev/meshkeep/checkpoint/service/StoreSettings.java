package dev.meshkeep.checkpoint.service;

import dev.meshkeep.schemas.Limits;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How one instance runs the store.
 *
 * @param stateFolder holds the stores, which can always be rebuilt from Kafka, and the instance's identity
 * @param memoryBytes the ceiling for all stores together, RocksDB's memory included
 * @param standbys how many other instances keep a warm copy of each partition
 * @param advertisedUrl where other instances reach this one's HTTP server; null if there are no others
 * @param peerToken a token with which this instance may read from the others
 * @param skipLostInput go on after requests were deleted from the log unread, which otherwise stops the service
 * @param alwaysWhole publish no pose records
 */
public record StoreSettings(
        Path stateFolder,
        int maxStateBytes,
        long memoryBytes,
        int threads,
        int standbys,
        @Nullable URI advertisedUrl,
        String peerToken,
        boolean skipLostInput,
        boolean alwaysWhole) {

    public static final long DEFAULT_MEMORY_BYTES = 1L << 30;
    public static final long MIN_MEMORY_BYTES = 32L << 20;

    public StoreSettings {
        if (memoryBytes < MIN_MEMORY_BYTES) {
            throw new IllegalArgumentException("the store needs at least %d MiB of memory, not %d bytes"
                    .formatted(MIN_MEMORY_BYTES >> 20, memoryBytes));
        }
        if (threads < 1 || standbys < 0) {
            throw new IllegalArgumentException(
                    "the store cannot run with %d threads and %d standbys".formatted(threads, standbys));
        }
    }

    /** The defaults, for an instance that runs alone. */
    public static StoreSettings in(Path stateFolder) {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        return new StoreSettings(
                stateFolder, Limits.DEFAULT_MAX_STATE_BYTES, DEFAULT_MEMORY_BYTES, threads, 1, null, "", false, false);
    }

    @Override
    public String toString() {
        return "the store in %s, with %d threads and %d MiB".formatted(stateFolder, threads, memoryBytes >> 20);
    }
}
