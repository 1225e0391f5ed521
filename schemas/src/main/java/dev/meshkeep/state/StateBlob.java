package dev.meshkeep.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a state: a version byte, a u16 count, then each entry's name, length and bytes. Version 1 has u16
 * lengths. Version 2 has u32 lengths, and is written only when an entry needs one.
 */
public final class StateBlob {
    /** The entry that holds the version of the entity's type, as an int. Without it the version is 1. */
    public static final String VERSION_ENTRY = "#version";

    private static final byte NARROW = 1;
    private static final byte WIDE = 2;

    private StateBlob() {}

    /** The entries by name, in their order. An empty blob has none. */
    public static Map<String, byte[]> parse(byte[] blob) {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        if (blob.length == 0) return entries;
        StateReader in = new StateReader(blob);
        byte version = in.readByte();
        if (version != NARROW && version != WIDE) {
            throw new StateException("the state has format version %d; this build reads 1 and 2".formatted(version));
        }
        for (int left = in.readUShort(); left > 0; left--) {
            String name = in.readString();
            byte[] value = in.readRaw(version == NARROW ? in.readUShort() : in.readInt());
            if (name == null || entries.put(name, value) != null) {
                throw new StateException("the state has a repeated or nameless entry: " + name);
            }
        }
        in.expectEnd();
        return entries;
    }

    /** One entry's value, found without copying the others. Null if there is none. */
    static byte @Nullable [] find(ByteBuffer blob, byte[] utf8Name) {
        ByteBuffer value = view(blob, utf8Name);
        return value == null ? null : bytesOf(value);
    }

    /** The same as a view of the blob, for those who look at a million. */
    public static @Nullable ByteBuffer view(ByteBuffer blob, byte[] utf8Name) {
        if (!blob.hasRemaining()) return null;
        ByteBuffer in = blob.slice().order(ByteOrder.LITTLE_ENDIAN);
        try {
            boolean narrow = in.get() == NARROW;
            for (int left = in.getChar(); left > 0; left--) {
                int nameLength = in.getChar() - 1;
                int nameAt = skip(in, nameLength);
                int length = narrow ? in.getChar() : in.getInt();
                int at = skip(in, length);
                if (nameLength == utf8Name.length && startsAt(in, nameAt, utf8Name))
                    return in.slice(at, length).order(ByteOrder.LITTLE_ENDIAN);
            }
            return null;
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new StateException("the state is cut short", e);
        }
    }

    private static int skip(ByteBuffer in, int length) {
        int at = Objects.checkFromIndexSize(in.position(), length, in.limit());
        in.position(at + length);
        return at;
    }

    /** From the end, since the entries of one class begin alike. */
    private static boolean startsAt(ByteBuffer in, int at, byte[] bytes) {
        for (int i = bytes.length - 1; i >= 0; i--) {
            if (in.get(at + i) != bytes[i]) return false;
        }
        return true;
    }

    public static byte[] of(Map<String, byte[]> entries) {
        Builder blob = new Builder();
        entries.forEach(blob::add);
        return blob.build();
    }

    /** A copy of the bytes of an event's field. */
    public static byte[] bytesOf(ByteBuffer field) {
        byte[] bytes = new byte[field.remaining()];
        field.get(field.position(), bytes);
        return bytes;
    }

    /** Builds one blob after another without garbage but the result. For one thread. */
    public static final class Builder {
        private final StateWriter values = new StateWriter();
        private byte[][] names = new byte[16][];
        private int[] ends = new int[16];
        private int count;

        /** Forgets a blob that was not finished. */
        public void reset() {
            values.reset();
            count = 0;
        }

        /** Where the next entry's value goes. */
        public StateWriter value() {
            return values;
        }

        public boolean isValueEmpty() {
            return values.size() == start(count);
        }

        /** Ends the entry whose value was just written. */
        public void end(byte[] utf8Name) {
            if (count == StateWriter.MAX_U16 || utf8Name.length >= StateWriter.MAX_U16) {
                throw new StateException("a state has at most 65535 entries, each named in under 65535 bytes");
            }
            if (count == ends.length) {
                ends = Arrays.copyOf(ends, 2 * count);
                names = Arrays.copyOf(names, 2 * count);
            }
            names[count] = utf8Name;
            ends[count++] = values.size();
        }

        public void add(String name, byte[] value) {
            add(name.getBytes(UTF_8), value);
        }

        public void add(byte[] utf8Name, byte[] value) {
            values.writeRaw(value);
            end(utf8Name);
        }

        /** Whether {@link #build} would give these bytes. */
        public boolean isSameAs(ByteBuffer blob) {
            byte[] bytes = blob.array();
            int at = blob.arrayOffset() + blob.position();
            int end = at + blob.remaining();
            boolean wide = isWide();
            if (end - at < 3 || bytes[at] != (wide ? WIDE : NARROW) || u16(bytes, at + 1) != count) return false;
            at += 3;
            for (int i = 0; i < count; i++) {
                int nameEnd = at + 2 + names[i].length;
                int valueStart = nameEnd + (wide ? 4 : 2);
                int length = ends[i] - start(i);
                if (length > end - valueStart
                        || u16(bytes, at) != names[i].length + 1
                        || (u16(bytes, nameEnd) | (wide ? u16(bytes, nameEnd + 2) << 16 : 0)) != length
                        || !Arrays.equals(bytes, at + 2, nameEnd, names[i], 0, names[i].length)
                        || !Arrays.equals(bytes, valueStart, valueStart + length, values.array(), start(i), ends[i])) {
                    return false;
                }
                at = valueStart + length;
            }
            return at == end;
        }

        private static int u16(byte[] bytes, int at) {
            return (bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8;
        }

        public byte[] build() {
            boolean wide = isWide();
            int size = 3 + values.size();
            for (int i = 0; i < count; i++) size += 4 + names[i].length;
            ByteBuffer blob =
                    ByteBuffer.allocate(wide ? size + 2 * count : size).order(ByteOrder.LITTLE_ENDIAN);
            blob.put(wide ? WIDE : NARROW).putShort((short) count);
            for (int i = 0; i < count; i++) {
                int length = ends[i] - start(i);
                blob.putShort((short) (names[i].length + 1)).put(names[i]);
                if (wide) {
                    blob.putInt(length);
                } else {
                    blob.putShort((short) length);
                }
                blob.put(values.array(), start(i), length);
            }
            reset();
            return blob.array();
        }

        private boolean isWide() {
            return values.size() > StateWriter.MAX_U16
                    && IntStream.range(0, count).anyMatch(i -> ends[i] - start(i) > StateWriter.MAX_U16);
        }

        private int start(int entry) {
            return entry == 0 ? 0 : ends[entry - 1];
        }
    }
}
