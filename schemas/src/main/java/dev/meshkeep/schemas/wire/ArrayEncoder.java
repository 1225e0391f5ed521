package dev.meshkeep.schemas.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryEncoder;

/** Avro's binary encoding straight into an array, without the stream, buffer and locks of its own encoders. */
final class ArrayEncoder extends BinaryEncoder {
    private static final int MAX_NUMBER_BYTES = 10;

    private byte[] bytes = new byte[1_024];
    private int size;

    void reset() {
        size = 0;
    }

    byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    @Override
    public void writeBoolean(boolean value) {
        makeRoom(1);
        size += BinaryData.encodeBoolean(value, bytes, size);
    }

    @Override
    public void writeInt(int value) {
        writeLong(value);
    }

    @Override
    public void writeLong(long value) {
        makeRoom(MAX_NUMBER_BYTES);
        size += BinaryData.encodeLong(value, bytes, size);
    }

    @Override
    public void writeFloat(float value) {
        makeRoom(Float.BYTES);
        size += BinaryData.encodeFloat(value, bytes, size);
    }

    @Override
    public void writeDouble(double value) {
        makeRoom(Double.BYTES);
        size += BinaryData.encodeDouble(value, bytes, size);
    }

    @Override
    public void writeFixed(byte[] value, int from, int length) {
        makeRoom(length);
        System.arraycopy(value, from, bytes, size, length);
        size += length;
    }

    @Override
    public void writeFixed(ByteBuffer value) {
        int length = value.remaining();
        makeRoom(length);
        value.get(value.position(), bytes, size, length);
        size += length;
    }

    @Override
    protected void writeZero() {
        writeBoolean(false);
    }

    @Override
    public int bytesBuffered() {
        return 0;
    }

    @Override
    public void flush() {}

    private void makeRoom(int more) {
        if (more > bytes.length - size)
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, Math.addExact(size, more)));
    }
}
