package dev.meshkeep.cache.store;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;

/**
 * Passes an object through, and throws instead of ending if it was empty, too large or not what its checksum says. A
 * store that publishes only after the end of the stream therefore never publishes a bad object.
 */
final class CheckedStream extends BlockStream {
    private final InputStream source;
    private final Checksum expected;
    private final long maxBytes;
    private final MessageDigest digest = Checksum.newDigest();
    private long size;
    private boolean ended;

    CheckedStream(InputStream source, Checksum expected, long maxBytes) {
        this.source = source;
        this.expected = expected;
        this.maxBytes = maxBytes;
    }

    long size() {
        return size;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (ended) {
            return -1;
        }
        int count = source.read(into, offset, length);
        if (count > 0) {
            size += count;
            BadObjectException.checkSize(size, maxBytes);
            digest.update(into, offset, count);
        } else if (count < 0) {
            BadObjectException.checkSize(size, maxBytes);
            Checksum actual = Checksum.fromDigest(digest.digest());
            if (!actual.equals(expected)) {
                throw new BadObjectException(
                        BadObjectException.Fault.DAMAGED,
                        "the object's SHA-256 is %s, but its checksum says %s".formatted(actual, expected));
            }
            ended = true;
        }
        return count;
    }
}
