package dev.meshkeep.query.engine;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of a query's answer. A record's position in it is bytes, which serve as the cursor too. */
public final class Ordering {
    private static final int MAX_CURSOR_CHARS = 8_192;

    private record By(Field field, boolean descending) {}

    private final List<By> fields;
    private final byte @Nullable [] after;

    Ordering(EntityQuery query, TypeFields type) {
        fields = query.sort().stream()
                .map(text -> new By(
                        type.field(text.replaceFirst("^-", "")).requireSingle("sorted by"), text.startsWith("-")))
                .toList();
        after = query.after().isEmpty() ? null : positionOf(query.after());
    }

    /** Nothing for the order of the keys. */
    public Optional<Field> first() {
        return fields.stream().map(By::field).findFirst();
    }

    public boolean isDescending() {
        return !fields.isEmpty() && fields.get(0).descending;
    }

    byte[] positionOf(String key, EntityRecord record) {
        byte[] position = {};
        for (By by : fields)
            position = SortKeys.joined(position, directed(by.field.sortKey(key, record), by.descending));
        return SortKeys.joined(position, tieBreak(key));
    }

    /**
     * No record that an index lists at this value and key, or beyond them in this order, has a lower position.
     *
     * @param value the sort key of the first field; ignored in the order of the keys
     */
    public byte[] lowestPosition(byte[] value, String key) {
        if (fields.isEmpty()) return tieBreak(key);
        byte[] start = directed(value, isDescending());
        return fields.size() == 1 ? SortKeys.joined(start, tieBreak(key)) : start;
    }

    boolean isPastCursor(byte[] position) {
        return after == null || Arrays.compareUnsigned(position, after) > 0;
    }

    /** Narrows some stretches of the first field's index to what may follow the cursor, and puts them in this order. */
    List<Range> walk(List<Range> ranges) {
        List<Range> values = new ArrayList<>(Range.common(ranges, List.of(Range.VALUES)));
        if (isDescending()) Collections.reverse(values);
        List<Range> absent = Range.common(ranges, List.of(Range.ABSENT));
        if (after == null)
            return Stream.concat(values.stream(), absent.stream()).toList();
        byte[] entry = entryAtCursor(after);
        Range rest = isDescending()
                ? new Range(Range.VALUES.from(), SortKeys.past(entry))
                : new Range(entry, Range.ABSENT.until());
        if (entry[0] == SortKeys.ABSENT) return Range.common(absent, List.of(rest));
        return Stream.concat(Range.common(values, List.of(rest)).stream(), absent.stream())
                .toList();
    }

    /** With one field it has the key too, so that a page deep among equal values need not walk through them all. */
    private byte[] entryAtCursor(byte[] position) {
        byte[] plain = directed(position, isDescending());
        int length = Math.min(plain.length, SortKeys.lengthOf(plain));
        byte[] value = Arrays.copyOf(plain, length);
        if (fields.size() > 1 || position.length < length + 2) return value;
        return SortKeys.joined(
                value,
                SortKeys.utf8Of(directed(Arrays.copyOfRange(position, length, position.length), isDescending())));
    }

    /** In the order of the keys it is the key itself. */
    String cursorOf(String key, byte[] position) {
        return fields.isEmpty() ? key : Base64.getUrlEncoder().withoutPadding().encodeToString(position);
    }

    private byte[] positionOf(String cursor) {
        try {
            if (cursor.length() > MAX_CURSOR_CHARS) throw new IllegalArgumentException("it is too long");
            return fields.isEmpty() ? tieBreak(cursor) : Base64.getUrlDecoder().decode(cursor);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'after' is not the one that a page of this query gave", e);
        }
    }

    private byte[] tieBreak(String key) {
        return directed(SortKeys.of(key), isDescending());
    }

    private static byte[] directed(byte[] key, boolean descending) {
        return descending ? SortKeys.inverted(key) : key;
    }
}
