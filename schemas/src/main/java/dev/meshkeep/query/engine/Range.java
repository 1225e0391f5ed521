package dev.meshkeep.query.engine;

import java.util.Arrays;
import java.util.List;

/**
 * The entries of an index from one until before another. An entry is a value's {@linkplain SortKeys sort key}, and then the
 * entity's key.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Range(byte[] from, byte[] until) {
    static final Range VALUES = new Range(new byte[] {SortKeys.BOOLEAN}, new byte[] {SortKeys.ABSENT});
    static final Range ABSENT = only(new byte[] {SortKeys.ABSENT});

    /** The entries that start with some bytes. */
    public static Range only(byte[] start) {
        return new Range(start, SortKeys.past(start));
    }

    /** All values of the same kind as this one. */
    static Range kindOf(byte[] value) {
        return new Range(new byte[] {value[0]}, new byte[] {(byte) (value[0] + 1)});
    }

    public Range and(Range other) {
        return new Range(
                Arrays.compareUnsigned(from, other.from) > 0 ? from : other.from,
                Arrays.compareUnsigned(until, other.until) < 0 ? until : other.until);
    }

    public boolean isEmpty() {
        return Arrays.compareUnsigned(from, until) >= 0;
    }

    boolean contains(byte[] entry) {
        return Arrays.compareUnsigned(from, entry) <= 0 && Arrays.compareUnsigned(entry, until) < 0;
    }

    /** What lies in both lists, each of which is in order and has no overlaps. */
    static List<Range> common(List<Range> some, List<Range> others) {
        return some.stream()
                .flatMap(one -> others.stream().map(one::and))
                .filter(range -> !range.isEmpty())
                .toList();
    }
}
