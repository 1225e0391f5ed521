package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.query.engine.Range;
import dev.meshkeep.query.engine.SortKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A stretch of RocksDB that names entities: part of a field's index, or of a list of keys.
 *
 * @param hasValues each entry starts with a field's sort key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Listing(byte[] prefix, Range range, boolean hasValues) {
    static List<Listing> inIndex(String id, List<Range> ranges) {
        return ranges.stream()
                .map(range -> new Listing(RocksFormat.entriesOf(id), range, true))
                .toList();
    }

    /** In order, the keys of every record that a filter matches, from one key on. */
    static List<Listing> ofKeys(Filter filter, String from) {
        Range wanted = new Range(from.getBytes(UTF_8), RocksFormat.EVERYTHING.until())
                .and(Range.only(
                        Objects.requireNonNullElse(filter.keyPrefix(), "").getBytes(UTF_8)));
        return RocksFormat.stretchesFor(filter).stream()
                .map(stretch -> new Listing(
                        stretch.prefix().getBytes(UTF_8),
                        wanted.and(new Range(
                                stretch.from().getBytes(UTF_8),
                                stretch.until() == null
                                        ? RocksFormat.EVERYTHING.until()
                                        : stretch.until().getBytes(UTF_8))),
                        false))
                .toList();
    }

    byte[] valueOf(byte[] entry) {
        return Arrays.copyOf(entry, hasValues ? SortKeys.lengthOf(entry) : 0);
    }

    String keyOf(byte[] entry) {
        int start = hasValues ? SortKeys.lengthOf(entry) : 0;
        return new String(entry, start, entry.length - start, UTF_8);
    }
}
