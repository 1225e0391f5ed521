package dev.meshkeep.cache.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * The layout of a file store. A file is named by the SHA-256 of its key, so that keys which differ only in case, hold a
 * colon or spell a device name are distinct, ordinary files everywhere. Anyone may delete the folder at any time.
 */
final class CacheFolder {
    interface Action<T> {
        T run() throws IOException;
    }

    interface FileVisitor {
        void visit(Path file) throws IOException;
    }

    /** A file lock belongs to the whole process, so its threads have to take turns by other means. */
    private static final Object PROCESS_TURN = new Object();

    private final Path root;

    CacheFolder(Path folder) {
        root = folder.resolve("meshkeep-cache-v" + FileHeader.VERSION);
    }

    Path objects() {
        return root.resolve("objects");
    }

    Path uploads() {
        return root.resolve("uploads");
    }

    Path leases() {
        return root.resolve("leases");
    }

    Path objectOf(CacheKey key) {
        String name = nameOf(key);
        return objects().resolve(name.substring(0, 2)).resolve(name);
    }

    Path leaseOf(CacheKey key) {
        return leases().resolve(nameOf(key));
    }

    /** Runs a short action while no other thread or process runs one. */
    <T> T locked(Action<T> action) throws IOException {
        synchronized (PROCESS_TURN) {
            try (FileChannel lock = FileChannel.open(withParents(root.resolve("lock")), CREATE, WRITE)) {
                lock.lock();
                return action.run();
            }
        }
    }

    static Path withParents(Path file) throws IOException {
        Path parent = file.resolveSibling("");
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        return file;
    }

    /** Visits every file under a folder. It follows no link out of it, and passes over whatever vanishes meanwhile. */
    static void forEachFile(Path folder, FileVisitor visitor) throws IOException {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
            for (Path child : children) {
                visit(child, visitor);
            }
        } catch (NoSuchFileException absent) {
            // Not made yet, or deleted to clear the cache.
        }
    }

    private static void visit(Path path, FileVisitor visitor) throws IOException {
        try {
            BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (kind.isDirectory()) {
                forEachFile(path, visitor);
            } else if (kind.isRegularFile()) {
                visitor.visit(path);
            }
        } catch (NoSuchFileException vanished) {
            // Evicted by someone else, which is as good as visited.
        }
    }

    private static String nameOf(CacheKey key) {
        return Checksum.of(key.text().getBytes(US_ASCII)).hex();
    }
}
