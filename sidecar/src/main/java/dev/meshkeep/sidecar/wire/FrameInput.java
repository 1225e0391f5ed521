package dev.meshkeep.sidecar.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The primitives of one frame. Whatever is malformed or over a limit is a {@link Hangup}. */
final class FrameInput {
    /** Shapes of the greatest depth, inside the records that lead to them. */
    private static final int MAX_DEPTH = 40;

    /** An element may take one byte here, and a hundred in the heap. */
    private static final int MAX_ELEMENTS = 1 << 17;

    private static final int MAX_STRING_BYTES = 4 << 20;

    private final ByteBuffer in;
    private int depth;
    private int elements;

    FrameInput(byte[] bytes, int from, int length) {
        in = ByteBuffer.wrap(bytes, from, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    boolean readBoolean() {
        byte value = need(1).get();
        if (value != 0 && value != 1) throw Hangup.violation("a frame has the boolean %d", value);
        return value == 1;
    }

    int readInt() {
        long value = readLong();
        if (value != (int) value) throw Hangup.violation("a frame has the int %d", value);
        return (int) value;
    }

    long readLong() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = need(1).get();
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) return (zigzag >>> 1) ^ -(zigzag & 1);
        }
        throw Hangup.violation("a frame has a number without an end");
    }

    float readFloat() {
        return need(Float.BYTES).getFloat();
    }

    double readDouble() {
        return need(Double.BYTES).getDouble();
    }

    byte[] readBytes() {
        int length = readInt();
        need(length);
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    String readString() {
        byte[] bytes = readBytes();
        if (bytes.length > MAX_STRING_BYTES)
            throw Hangup.violation("a frame has a string of over %d bytes", MAX_STRING_BYTES);
        String text = new String(bytes, UTF_8);
        // Two malformed keys would otherwise become one.
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes))
            throw Hangup.violation("a frame has a string that is not UTF-8");
        return text;
    }

    /** Of a union's branch, or an enum's constant. */
    int readIndex(int count) {
        int index = readInt();
        if (index < 0 || index >= count) throw Hangup.violation("a frame has the choice %d of %d", index, count);
        return index;
    }

    int readBlockSize() {
        long count = readInt();
        if (count < 0) readLong(); // The block's size in bytes.
        if (Math.abs(count) > MAX_ELEMENTS - elements)
            throw Hangup.violation("a frame has over %d elements in its arrays", MAX_ELEMENTS);
        elements += (int) Math.abs(count);
        return (int) Math.abs(count);
    }

    void descend() {
        if (++depth > MAX_DEPTH) throw Hangup.violation("a frame nests too deep");
    }

    void ascend() {
        depth--;
    }

    void expectEnd() {
        if (in.hasRemaining()) throw Hangup.violation("a frame has %d bytes after its end", in.remaining());
    }

    private ByteBuffer need(int bytes) {
        if (bytes < 0 || bytes > in.remaining()) throw Hangup.violation("a frame is cut short");
        return in;
    }
}
