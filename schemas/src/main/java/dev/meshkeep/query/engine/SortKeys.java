package dev.meshkeep.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Values as bytes that compare as the values do. Conditions, sorting, cursors and indexes all use them, and so agree. No
 * value's bytes begin with another's.
 */
public final class SortKeys {
    /** The first byte of each kind of value. They are the bounds of ranges too. */
    static final byte BOOLEAN = 0x10;

    static final byte NUMBER = 0x20;
    static final byte NAN = 0x21;
    static final byte TEXT = 0x30;

    /** After every value, in either direction. */
    public static final byte ABSENT = (byte) 0xF0;

    /** A cursor and an index entry must stay small. */
    static final int MAX_SORTED_BYTES = 1_026;

    private SortKeys() {}

    /** Takes a {@code Long}, {@code Double}, {@code String} or {@code Boolean}. */
    static byte[] of(Object value) {
        if (value instanceof Long whole) {
            double nearest = (double) whole;
            return number(nearest, whole - (nearest == 0x1p63 ? Long.MIN_VALUE : (long) nearest));
        }
        if (value instanceof Double real) return real.isNaN() ? new byte[] {NAN} : number(real + 0.0, 0);
        if (value instanceof Boolean flag) return new byte[] {BOOLEAN, (byte) (flag ? 1 : 0)};
        return text(((String) value).getBytes(UTF_8));
    }

    /** A double and what a long has beyond it, so that the two kinds compare exactly when a field has been both. */
    private static byte[] number(double nearest, long rest) {
        long bits = Double.doubleToLongBits(nearest);
        return ByteBuffer.allocate(11)
                .put(NUMBER)
                .putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE)
                .putShort((short) (rest + 0x8000))
                .array();
    }

    /** UTF-8 has no byte above 0xF4, so raising each by one frees 0 to end the text. */
    private static byte[] text(byte[] utf8) {
        byte[] key = new byte[utf8.length + 2];
        key[0] = TEXT;
        for (int i = 0; i < utf8.length; i++) key[i + 1] = (byte) (utf8[i] + 1);
        return key;
    }

    static byte[] utf8Of(byte[] textKey) {
        byte[] utf8 = new byte[textKey.length - 2];
        for (int i = 0; i < utf8.length; i++) utf8[i] = (byte) (textKey[i + 1] - 1);
        return utf8;
    }

    /** The same for sorting, where only the start of a long text counts. */
    static byte[] shortened(byte[] key) {
        if (key.length <= MAX_SORTED_BYTES) return key;
        byte[] start = Arrays.copyOf(key, MAX_SORTED_BYTES);
        start[MAX_SORTED_BYTES - 1] = 0;
        return start;
    }

    /** Turns the order round. Doing it twice gives the same bytes. */
    static byte[] inverted(byte[] key) {
        if (key[0] == ABSENT) return key;
        byte[] inverse = new byte[key.length];
        for (int i = 0; i < key.length; i++) inverse[i] = (byte) ~key[i];
        return inverse;
    }

    /** The length of the value that some bytes start with. */
    public static int lengthOf(byte[] bytes) {
        if (bytes[0] != TEXT) return bytes[0] == NUMBER ? 11 : bytes[0] == BOOLEAN ? 2 : 1;
        int end = 1;
        while (end < bytes.length && bytes[end] != 0) end++;
        return end + 1;
    }

    /** Above everything that starts with a whole value, and below the next value. */
    static byte[] past(byte[] key) {
        return joined(key, new byte[] {(byte) 0xFF});
    }

    public static byte[] joined(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }
}
