package dev.meshkeep.cache.store;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is made to be read in blocks. */
abstract class BlockStream extends InputStream {
    @Override
    public final int read() throws IOException {
        byte[] one = readNBytes(1);
        return one.length == 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public abstract int read(byte[] into, int offset, int length) throws IOException;
}
