package dev.meshkeep.lab.drill.messages;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the stored depots say, once no message is left. */
final class Stocktaking {
    private static final List<String> COUNTERS =
            List.of("sent", "taken", "returned", "repeated", "outOfOrder", "timers", "early");

    private final Map<String, Long> sums = new HashMap<>();
    private final Map<Integer, Integer> copies = new HashMap<>();

    Stocktaking(StoreClient store) {
        store.forEach(Filter.ALL, this::add);
    }

    private synchronized void add(StoredEntity depot) {
        Map<String, byte[]> entries =
                StateBlob.parse(StateBlob.bytesOf(depot.record().getEntity().getState()));
        COUNTERS.forEach(name -> sums.merge(name, Codecs.LONG.decode(requireNonNull(entries.get(name))), Long::sum));
        Codecs.listOf(Codecs.INT)
                .decode(requireNonNull(entries.get("items")))
                .forEach(item -> copies.merge(item, 1, Integer::sum));
    }

    long sum(String counter) {
        return sums.getOrDefault(counter, 0L);
    }

    /** Items that are nowhere, and messages that neither arrived nor came back. */
    long lost(int items) {
        return IntStream.range(0, items)
                        .filter(item -> !copies.containsKey(item))
                        .count()
                + Math.max(0, unaccounted());
    }

    long duplicates() {
        return copies.values().stream().mapToLong(count -> count - 1).sum() + Math.max(sum("repeated"), -unaccounted());
    }

    private long unaccounted() {
        return sum("sent") - sum("taken") - sum("returned");
    }
}
