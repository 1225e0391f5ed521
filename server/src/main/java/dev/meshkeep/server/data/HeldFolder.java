package dev.meshkeep.server.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.meshkeep.embedded.Secrets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A data folder that this process alone may write to, and that only its owner can read. */
public final class HeldFolder implements AutoCloseable {
    private static final String FORMAT = "1";
    private static final int STICKY_BIT = 0b1_000_000_000;
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");
    /** A process loses its lock on a file when it closes any channel to it, so it must not open a second one. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final DataFolder paths;
    private final FileChannel lock;

    private HeldFolder(DataFolder paths, FileChannel lock) {
        this.paths = paths;
        this.lock = lock;
    }

    /** Creates the folder if need be, and locks it. */
    public static HeldFolder take(Path folder) throws IOException {
        Path root = Files.createDirectories(folder).toRealPath();
        if (!HELD_HERE.add(root)) {
            throw inUse(root, Long.toString(ProcessHandle.current().pid()));
        }
        try {
            return lock(root);
        } catch (IOException e) {
            HELD_HERE.remove(root);
            throw e;
        }
    }

    public DataFolder paths() {
        return paths;
    }

    /** The secret in a file, which is generated on first use. */
    public String secret(Path file) throws IOException {
        if (Files.notExists(file) || Files.readString(file).isBlank()) {
            write(file, Secrets.generate() + "\n");
        }
        return Files.readString(file).strip();
    }

    /** Replaces a file in one step, with one that only the owner can read. */
    public void write(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(paths.root(), ".draft", "");
        try {
            Files.writeString(draft, text, WRITE, SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Creates a folder inside this one, which only the owner can enter. */
    public Path subfolder(Path folder) throws IOException {
        return Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            Files.deleteIfExists(paths.url());
        } finally {
            HELD_HERE.remove(paths.root());
        }
    }

    private static HeldFolder lock(Path root) throws IOException {
        Path file = root.resolve("meshkeep.lock");
        FileChannel lock = FileChannel.open(file, CREATE, WRITE);
        try {
            if (lock.tryLock() == null) {
                throw inUse(root, Files.readString(file).strip());
            }
            lock.truncate(0).write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(UTF_8)));
            HeldFolder held = new HeldFolder(new DataFolder(root), lock);
            held.checkFormat();
            Files.deleteIfExists(held.paths.url());
            // A folder such as /tmp, or a mounted volume, is not ours to close. What we put in it is closed anyway.
            boolean isShared = ((int) Files.getAttribute(root, "unix:mode") & STICKY_BIT) != 0;
            if (!isShared && Files.getOwner(root).equals(Files.getOwner(file))) {
                Files.setPosixFilePermissions(root, OWNER_ONLY);
            }
            return held;
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    private void checkFormat() throws IOException {
        Path file = paths.root().resolve("format");
        if (Files.notExists(file)) {
            write(file, FORMAT + "\n");
        }
        String format = Files.readString(file).strip();
        if (!format.equals(FORMAT)) {
            throw new IOException("the data folder %s has format %s, and this version of Meshkeep reads format %s"
                    .formatted(paths.root(), format, FORMAT));
        }
    }

    private static IOException inUse(Path root, String pid) {
        return new IOException(
                "the data folder %s is in use by process %s; stop it, or choose another --data".formatted(root, pid));
    }
}
