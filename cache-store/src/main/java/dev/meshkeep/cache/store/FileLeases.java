package dev.meshkeep.cache.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Leases that processes sharing a folder all see. Each is a file that names its holder and is dated at its end. */
final class FileLeases {
    private final CacheFolder folder;

    FileLeases(CacheFolder folder) {
        this.folder = folder;
    }

    boolean take(CacheKey key, String holder, Duration length) throws IOException {
        Path file = folder.leaseOf(key);
        return folder.locked(() -> {
            String current = holderOf(file);
            if (current != null && !current.equals(holder)) {
                return false;
            }
            Files.writeString(CacheFolder.withParents(file), holder, ISO_8859_1);
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().plus(length)));
            return true;
        });
    }

    void release(CacheKey key, String holder) throws IOException {
        Path file = folder.leaseOf(key);
        folder.locked(() -> holder.equals(holderOf(file)) && Files.deleteIfExists(file));
    }

    void removeEnded() throws IOException {
        CacheFolder.forEachFile(
                folder.leases(), file -> folder.locked(() -> holderOf(file) == null && Files.deleteIfExists(file)));
    }

    private static @Nullable String holderOf(Path file) throws IOException {
        try {
            Instant end = Files.getLastModifiedTime(file).toInstant();
            Instant now = Instant.now();
            // One that ends later than any can was dated by a clock that was ahead.
            boolean running = end.isAfter(now) && end.isBefore(now.plus(CacheHost.MAX_LEASE.multipliedBy(2)));
            return running ? Files.readString(file, ISO_8859_1) : null;
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
