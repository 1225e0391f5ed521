package dev.meshkeep.cache.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * An object that is open for reading. It stays whole until it is closed, even if its key is removed meanwhile.
 *
 * @param checksum what the bytes hashed to when they were stored
 * @param file the file behind {@code body}, if there is one, positioned at the object's first byte
 */
public record StoredObject(
        Checksum checksum,
        long size,
        long lastReadMillis,
        InputStream body,
        @Nullable FileChannel file) implements Closeable {

    /** Reads the whole object, or throws a {@link BadObjectException} if it does not match its checksum. */
    public byte[] readChecked() throws IOException {
        byte[] bytes = new byte[Math.toIntExact(size)];
        body.readNBytes(bytes, 0, bytes.length);
        if (!Checksum.of(bytes).equals(checksum)) {
            throw new BadObjectException(BadObjectException.Fault.DAMAGED, "the stored object fails its checksum");
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
