package dev.meshkeep.cache.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One file for each object, written aside and renamed into place. Its modification time is its last read. */
final class FileStore implements ObjectStore {
    /** Another process may be writing to a younger upload. */
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    private static final int PIECE_BYTES = 1 << 20;

    /** The kernel keeps a core for as long as it takes to clear the pages for one write. */
    private static final int WRITE_BYTES = 64 << 10;

    /** Large uploads reach the disk one piece at a time, so a broker on it never waits behind more than that. */
    private final Object diskTurn = new Object();

    private final CacheFolder folder;
    private final FileLeases leases;
    private final long reserveBytes;

    FileStore(Path folder, long reserveBytes) {
        this.reserveBytes = reserveBytes;
        this.folder = new CacheFolder(folder);
        this.leases = new FileLeases(this.folder);
    }

    @Override
    public String name() {
        return "files";
    }

    @Override
    public @Nullable StoredObject open(CacheKey key) throws IOException {
        Path path = folder.objectOf(key);
        long lastReadMillis;
        FileChannel file;
        try {
            lastReadMillis = Files.getLastModifiedTime(path).toMillis();
            file = FileChannel.open(path);
        } catch (NoSuchFileException e) {
            return null;
        }
        try {
            FileHeader header = FileHeader.read(file);
            if (!header.key().equals(key)) {
                throw FileHeader.damaged("it names the key " + header.key());
            }
            return new StoredObject(
                    header.checksum(), header.size(), lastReadMillis, Channels.newInputStream(file), file);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public boolean create(CacheKey key, Checksum checksum, InputStream body, long nowMillis) throws IOException {
        Path upload = folder.uploads().resolve(UUID.randomUUID().toString());
        Path target = folder.objectOf(key);
        try {
            checkRoom(CacheFolder.withParents(upload).resolveSibling(""));
            write(upload, key, checksum, body);
            Files.setLastModifiedTime(upload, FileTime.fromMillis(nowMillis));
            return folder.locked(() -> {
                if (Files.exists(target)) {
                    return false;
                }
                Files.move(upload, CacheFolder.withParents(target), ATOMIC_MOVE);
                return true;
            });
        } finally {
            Files.deleteIfExists(upload);
        }
    }

    private void checkRoom(Path uploads) throws IOException {
        long freeBytes = uploads.toFile().getUsableSpace();
        if (freeBytes < reserveBytes) {
            throw new IOException("the disk of %s has %d MiB free, and the cache leaves the last %d MiB alone"
                    .formatted(uploads, freeBytes >> 20, reserveBytes >> 20));
        }
    }

    private void write(Path path, CacheKey key, Checksum checksum, InputStream body) throws IOException {
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE)) {
            OutputStream out = Channels.newOutputStream(file.position(FileHeader.LENGTH));
            byte[] piece = new byte[PIECE_BYTES];
            int count;
            while ((count = body.readNBytes(piece, 0, PIECE_BYTES)) == PIECE_BYTES) {
                synchronized (diskTurn) {
                    for (int at = 0; at < PIECE_BYTES; at += WRITE_BYTES) out.write(piece, at, WRITE_BYTES);
                    file.force(false);
                }
            }
            out.write(piece, 0, count);
            long size = file.position() - FileHeader.LENGTH;
            file.write(new FileHeader(key, checksum, size).encode(), 0);
            // Without this, a power cut could keep the rename and lose the bytes.
            file.force(false);
        }
    }

    @Override
    public void touch(CacheKey key, long nowMillis) throws IOException {
        try {
            Files.setLastModifiedTime(folder.objectOf(key), FileTime.fromMillis(nowMillis));
        } catch (NoSuchFileException removed) {
            // Nothing is left to keep fresh.
        }
    }

    @Override
    public boolean remove(CacheKey key) throws IOException {
        return Files.deleteIfExists(folder.objectOf(key));
    }

    @Override
    public void clear() throws IOException {
        CacheFolder.forEachFile(folder.objects(), Files::delete);
    }

    @Override
    public void forEach(Consumer<Entry> visitor) throws IOException {
        CacheFolder.forEachFile(folder.objects(), path -> {
            try (FileChannel file = FileChannel.open(path)) {
                FileHeader header = FileHeader.read(file);
                if (!path.equals(folder.objectOf(header.key()))) {
                    throw FileHeader.damaged("it is not under its key's name");
                }
                long lastReadMillis = Files.getLastModifiedTime(path).toMillis();
                visitor.accept(new Entry(header.key(), header.size(), lastReadMillis));
            } catch (BadObjectException e) {
                // It has no key to expire or evict it by, so it would take up room for ever.
                Files.delete(path);
            }
        });
    }

    @Override
    public boolean lease(CacheKey key, String holder, Duration length) throws IOException {
        return leases.take(key, holder, length);
    }

    @Override
    public void release(CacheKey key, String holder) throws IOException {
        leases.release(key, holder);
    }

    @Override
    public void tidy() throws IOException {
        leases.removeEnded();
        Instant cutoff = Instant.now().minus(ABANDONED_AFTER);
        CacheFolder.forEachFile(folder.uploads(), upload -> {
            if (Files.getLastModifiedTime(upload).toInstant().isBefore(cutoff)) {
                Files.delete(upload);
            }
        });
    }
}
