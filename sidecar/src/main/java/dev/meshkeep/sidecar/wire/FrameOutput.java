package dev.meshkeep.sidecar.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Frames that wait to be written. For one thread. */
public final class FrameOutput extends OutputStream {
    /** A channel copies what it is given into native memory, and keeps that. */
    private static final int CHUNK_BYTES = 128 << 10;

    private final Encoder encoder = EncoderFactory.get().directBinaryEncoder(this, null);
    private byte[] bytes = new byte[CHUNK_BYTES];
    private int start;
    private int end;

    public <T> void add(FrameCodec<T> codec, T value) {
        makeRoom(Integer.BYTES);
        // Making room may move what waits.
        int offset = size();
        end += Integer.BYTES;
        codec.write(value, encoder);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(start + offset, size() - offset - Integer.BYTES);
    }

    public int size() {
        return end - start;
    }

    public int capacity() {
        return bytes.length;
    }

    /** Writes as much as the channel takes. */
    public void writeTo(WritableByteChannel channel) throws IOException {
        while (start < end) {
            int written = channel.write(ByteBuffer.wrap(bytes, start, Math.min(CHUNK_BYTES, size())));
            if (written == 0) return;
            start += written;
        }
        start = 0;
        end = 0;
        if (bytes.length > 8 * CHUNK_BYTES) bytes = new byte[CHUNK_BYTES];
    }

    @Override
    public void write(int value) {
        makeRoom(1);
        bytes[end++] = (byte) value;
    }

    @Override
    public void write(byte[] more, int from, int length) {
        makeRoom(length);
        System.arraycopy(more, from, bytes, end, length);
        end += length;
    }

    private void makeRoom(int more) {
        if (more <= bytes.length - end) return;
        int size = size();
        bytes = Arrays.copyOfRange(bytes, start, start + Math.max(CHUNK_BYTES, size + size / 2 + more + 64));
        start = 0;
        end = size;
    }
}
