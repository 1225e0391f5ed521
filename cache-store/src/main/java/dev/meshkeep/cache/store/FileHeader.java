package dev.meshkeep.cache.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/**
 * What stands before the bytes in an object's file: {@code MKC}, the format's version, the size (8 bytes, big-endian),
 * the SHA-256, and the key padded with zeros.
 */
record FileHeader(CacheKey key, Checksum checksum, long size) {
    static final int VERSION = 1;
    static final int LENGTH = 256;

    private static final int MAGIC = 'M' << 24 | 'K' << 16 | 'C' << 8 | VERSION;

    ByteBuffer encode() {
        return ByteBuffer.allocate(LENGTH)
                .putInt(MAGIC)
                .putLong(size)
                .put(checksum.digest())
                .put(key.text().getBytes(US_ASCII))
                .clear();
    }

    /** Reads the header of a file that was just opened, and leaves the file at the object's first byte. */
    static FileHeader read(FileChannel file) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(Channels.newInputStream(file).readNBytes(LENGTH));
        if (header.remaining() < LENGTH || header.getInt() != MAGIC) {
            throw damaged("its header is missing");
        }
        long size = header.getLong();
        if (size != file.size() - LENGTH) {
            throw damaged("its length has changed");
        }
        byte[] digest = new byte[Checksum.LENGTH];
        byte[] key = new byte[CacheKey.MAX_LENGTH];
        header.get(digest).get(key);
        try {
            return new FileHeader(
                    new CacheKey(new String(key, US_ASCII).replace("\0", "")), Checksum.fromDigest(digest), size);
        } catch (IllegalArgumentException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
    }

    static BadObjectException damaged(String how) {
        return new BadObjectException(BadObjectException.Fault.DAMAGED, "the object's file is damaged: " + how);
    }
}
