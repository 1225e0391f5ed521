package dev.meshkeep.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one entry. Reading past its end throws a {@link StateException}, and never reaches the next entry. */
public final class StateReader {
    private final ByteBuffer buffer;

    public StateReader(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public boolean readBoolean() {
        return readByte() != 0;
    }

    public byte readByte() {
        return need(1).get();
    }

    public short readShort() {
        return need(2).getShort();
    }

    public int readUShort() {
        return Short.toUnsignedInt(readShort());
    }

    public int readInt() {
        return need(4).getInt();
    }

    public long readUInt() {
        return Integer.toUnsignedLong(readInt());
    }

    public long readLong() {
        return need(8).getLong();
    }

    public float readFloat() {
        return need(4).getFloat();
    }

    public double readDouble() {
        return need(8).getDouble();
    }

    public @Nullable String readString() {
        int lengthPlusOne = readUShort();
        return lengthPlusOne == 0 ? null : new String(readRaw(lengthPlusOne - 1), UTF_8);
    }

    public byte[] readBytes() {
        return readRaw(readUShort());
    }

    public byte[] readRaw(int length) {
        need(length);
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    public void skip(int length) {
        need(length).position(buffer.position() + length);
    }

    public int remaining() {
        return buffer.remaining();
    }

    /** Unread bytes mean another layout than the expected one, and the next save would drop them. */
    public void expectEnd() {
        if (buffer.hasRemaining()) throw new StateException("%d bytes are left unread".formatted(remaining()));
    }

    /** Reads a value, and returns the bytes that it took. */
    byte[] bytesOfNext(Codec<?> codec) {
        int start = buffer.position();
        codec.read(this);
        return Arrays.copyOfRange(buffer.array(), start, buffer.position());
    }

    /** Says whether a null string is next, and reads it if so. */
    boolean skipNullString() {
        boolean isNull = need(2).getShort(buffer.position()) == 0;
        if (isNull) readShort();
        return isNull;
    }

    /** The size of a collection whose elements take a byte or more. */
    int readCount() {
        int count = readInt();
        need(count);
        return count;
    }

    private ByteBuffer need(int bytes) {
        if (bytes < 0 || bytes > remaining()) {
            throw new StateException("%d bytes are needed, and %d are left".formatted(bytes, remaining()));
        }
        return buffer;
    }
}
