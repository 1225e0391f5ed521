package dev.meshkeep.history.snapshot;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A file that only its owner can read, and that appears under its name whole or not at all. */
public final class AtomicFile implements AutoCloseable {
    static final String PREFIX = ".draft-";

    private final Path path;

    /** An empty file in a folder, which is deleted at the end unless it was published. */
    public AtomicFile(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) throw new NoSuchFileException(folder.toString());
        path = Files.createTempFile(folder, PREFIX, "");
    }

    public Path path() {
        return path;
    }

    /** Makes the content durable, and gives it a name in the same folder, in place of any file that has it. */
    public void publishAs(Path file) throws IOException {
        force(path);
        Files.move(path, file, StandardCopyOption.ATOMIC_MOVE);
        force(file.toAbsolutePath().resolveSibling("."));
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
