package dev.meshkeep.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes values little-endian, as {@link StateReader} reads them. Nothing is ever cut short to fit. */
public final class StateWriter {
    static final int MAX_U16 = 0xFFFF;

    /** Far above any state limit. It stops a runaway collection before it takes the heap. */
    private static final int MAX_BYTES = 64 << 20;

    private ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

    private final Set<Class<?>> comparators = new HashSet<>();

    public void writeBoolean(boolean value) {
        writeByte((byte) (value ? 1 : 0));
    }

    public void writeByte(byte value) {
        room(1).put(value);
    }

    public void writeShort(short value) {
        room(2).putShort(value);
    }

    public void writeUShort(int value) {
        if (value < 0 || value > MAX_U16) throw new StateException(value + " is not from 0 to 65535");
        writeShort((short) value);
    }

    public void writeInt(int value) {
        room(4).putInt(value);
    }

    public void writeUInt(long value) {
        if (value >>> 32 != 0) throw new StateException(value + " is not from 0 to 4294967295");
        writeInt((int) value);
    }

    public void writeLong(long value) {
        room(8).putLong(value);
    }

    public void writeFloat(float value) {
        room(4).putFloat(value);
    }

    public void writeDouble(double value) {
        room(8).putDouble(value);
    }

    /** Up to 65,534 bytes of UTF-8, or null. */
    public void writeString(@Nullable String value) {
        if (value == null) {
            writeUShort(0);
            return;
        }
        byte[] utf8 = value.getBytes(UTF_8);
        if (utf8.length >= MAX_U16) {
            throw new StateException("a string of %d bytes is over the limit of 65534".formatted(utf8.length));
        }
        writeUShort(utf8.length + 1);
        writeRaw(utf8);
    }

    /** Up to 65,535 bytes, with their length. */
    public void writeBytes(byte[] value) {
        if (value.length > MAX_U16) {
            throw new StateException(
                    "%d bytes are over the limit of 65535; use Codecs.LARGE_BYTES".formatted(value.length));
        }
        writeUShort(value.length);
        writeRaw(value);
    }

    /** Bytes without a length. */
    public void writeRaw(byte[] value) {
        room(value.length).put(value);
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer.array(), size());
    }

    /** The classes of the comparators of the sorted maps and sets that were written since the last call. Bytes cannot hold those. */
    public Set<Class<?>> takeComparators() {
        if (comparators.isEmpty()) return Set.of();
        Set<Class<?>> taken = Set.copyOf(comparators);
        comparators.clear();
        return taken;
    }

    void noteOrder(@Nullable Comparator<?> comparator) {
        if (comparator != null) comparators.add(comparator.getClass());
    }

    int size() {
        return buffer.position();
    }

    byte[] array() {
        return buffer.array();
    }

    void reset() {
        buffer.clear();
        comparators.clear();
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            long needed = (long) size() + bytes;
            if (needed > MAX_BYTES) throw new StateException("the state is over %d bytes".formatted(MAX_BYTES));
            buffer = ByteBuffer.allocate((int) Math.min(MAX_BYTES, 2 * needed))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(buffer.flip());
        }
        return buffer;
    }
}
