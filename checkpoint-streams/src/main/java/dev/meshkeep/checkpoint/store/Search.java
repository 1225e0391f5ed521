package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.query.Operator;
import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.Field;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.query.engine.Range;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One query on a snapshot of a partition's RocksDB. It takes the first way that turns out to be short: a place, an index, or
 * the keys of the type. Failing those it reads every record in the order in which they lie, which is the quickest for many.
 */
final class Search {
    /** Fetching a record by its key costs as much as reading about this many in a row. */
    private static final int RECORDS_PER_FETCH = 16;

    /** An index is not to cost what it has saved, so the count of records that have yet to be upgraded ends here. */
    private static final int MAX_COUNTED = 1_000;

    private final CompiledQuery query;
    private final DiskSnapshot disk;
    private final Framing<EntityRecord> framing;
    private final Function<Field, Optional<String>> indexOf;
    private final Set<String> outdated;
    private final SearchLimits limits;
    private final long maxFetches;

    /** @param outdated the keys of which the heap has a newer version, which are the caller's to offer */
    Search(
            CompiledQuery query,
            DiskSnapshot disk,
            Framing<EntityRecord> framing,
            Function<Field, Optional<String>> indexOf,
            Set<String> outdated,
            SearchLimits limits,
            long records) {
        this.query = query;
        this.disk = disk;
        this.framing = framing;
        this.indexOf = indexOf;
        this.outdated = outdated;
        this.limits = limits;
        maxFetches = 2L * query.query().limit() + 64 + records / RECORDS_PER_FETCH;
    }

    Matches run() {
        return inPlace()
                .or(() -> narrowed(true))
                .or(this::inOrder)
                .or(() -> narrowed(false))
                .or(() -> ifFew(keys("").stream().flatMap(List::stream).toList()))
                .orElseGet(this::everything);
    }

    private Optional<Matches> inPlace() {
        return demanded(".carrierKey")
                .map(Places::carrier)
                .or(() -> demanded(".containerId").map(Places::container))
                .map(place -> readRecords(Range.only((place + '\0').getBytes(UTF_8)), true));
    }

    private Optional<Matches> narrowed(boolean byEquality) {
        for (Field field : query.narrowing(byEquality)) {
            Optional<Matches> found = usableIndexOf(field)
                    .flatMap(id -> ifFew(Listing.inIndex(id, query.rangesOf(field)))
                            .map(matches -> withPassedOver(matches, id)));
            if (found.isPresent()) return found;
        }
        return Optional.empty();
    }

    private Optional<Matches> inOrder() {
        Optional<Field> first = query.ordering().first();
        if (first.isEmpty()) return untilFull(keys(query.query().after()));
        return first.flatMap(this::usableIndexOf)
                .flatMap(id -> untilFull(List.of(Listing.inIndex(id, query.rangesInOrder())))
                        .map(matches -> withPassedOver(matches, id)));
    }

    /** Follows each run of listings, which is in the answer's order, to the end of the page. Nothing if too few match. */
    private Optional<Matches> untilFull(List<List<Listing>> runs) {
        Matches matches = limits.newMatches(query);
        long[] left = {maxFetches / 2 + query.query().limit()};
        for (List<Listing> run : runs) {
            for (Listing listing : run) {
                boolean ended = scan(listing, query.ordering().isDescending(), entry -> {
                    String key = listing.keyOf(entry);
                    if (outdated.contains(key)) return true;
                    if (!matches.hasRoomAt(query.ordering().lowestPosition(listing.valueOf(entry), key))) return false;
                    fetch(key, matches);
                    return --left[0] > 0;
                });
                if (left[0] <= 0) return Optional.empty();
                if (!ended) break;
            }
        }
        return Optional.of(matches);
    }

    /** Counts first, which costs little beside fetching. */
    private Optional<Matches> ifFew(List<Listing> listings) {
        long[] left = {maxFetches};
        if (!listings.stream().allMatch(listing -> scan(listing, false, entry -> --left[0] > 0)))
            return Optional.empty();
        return Optional.of(fetchAll(listings, limits.newMatches(query)));
    }

    private Optional<String> usableIndexOf(Field field) {
        return query.rangesNotUpgraded().isEmpty() || indexOfVersions().isPresent()
                ? indexOf.apply(field)
                : Optional.empty();
    }

    private Optional<String> indexOfVersions() {
        return indexOf.apply(query.type().field(Field.TYPE_VERSION));
    }

    /** Counts what the index has passed over and a page has to tell of. */
    private Matches withPassedOver(Matches matches, String index) {
        long[] count = {0};
        for (Listing listing : indexOfVersions()
                .map(id -> Listing.inIndex(id, query.rangesNotUpgraded()))
                .orElse(List.of()))
            scan(listing, false, entry -> outdated.contains(listing.keyOf(entry)) || ++count[0] < MAX_COUNTED);
        matches.notUpgradedAtLeast(count[0]);
        return fetchAll(Listing.inIndex(index, List.of(Range.only(FieldIndex.UNREADABLE))), matches);
    }

    private Matches fetchAll(List<Listing> listings, Matches matches) {
        for (Listing listing : listings) {
            scan(listing, false, entry -> {
                String key = listing.keyOf(entry);
                if (!outdated.contains(key)) fetch(key, matches);
                return true;
            });
        }
        return matches;
    }

    private Matches everything() {
        return limits.inTurn(() -> readRecords(RocksFormat.EVERYTHING, false));
    }

    private Matches readRecords(Range places, boolean caches) {
        Matches matches = limits.newMatches(query);
        disk.scan(RocksFormat.RECORDS.getBytes(UTF_8), places, false, caches, (placeAndKey, record) -> {
            limits.step();
            int start = 0;
            while (placeAndKey[start] != 0) start++;
            String key = new String(placeAndKey, start + 1, placeAndKey.length - start - 1, UTF_8);
            if (!outdated.contains(key)) matches.offer(key, framing.decode(record.get()));
            return true;
        });
        return matches;
    }

    /** A run for each name that the type has had. */
    private List<List<Listing>> keys(String from) {
        Filter filter = Filter.ALL
                .inScope(demanded(".scopeKey").orElse(null))
                .withOwned(demanded(".owned").map(Boolean::valueOf).orElse(null))
                .withKeyPrefix(query.demanded(".key", Operator.STARTS_WITH)
                        .or(() -> demanded(".key"))
                        .orElse(null));
        if (query.query().type().isEmpty()) return List.of(Listing.ofKeys(filter, from));
        return query.type().typeNames().stream()
                .map(type -> Listing.ofKeys(filter.ofType(type), from))
                .toList();
    }

    private Optional<String> demanded(String field) {
        return query.demanded(field, Operator.EQUAL_TO).filter(value -> !value.isEmpty());
    }

    private boolean scan(Listing listing, boolean backwards, Predicate<byte[]> visitor) {
        return disk.scan(listing.prefix(), listing.range(), backwards, true, (entry, value) -> {
            limits.step();
            return visitor.test(entry);
        });
    }

    private void fetch(String key, Matches matches) {
        IndexEntry filed = RocksFormat.decode(Objects.requireNonNull(disk.get(RocksFormat.INDEX_ENTRIES + key), key));
        if (filed.deleted() || !query.concerns(filed.type())) return;
        matches.offer(
                key, framing.decode(Objects.requireNonNull(disk.get(RocksFormat.recordsIn(filed.place()) + key), key)));
    }
}
