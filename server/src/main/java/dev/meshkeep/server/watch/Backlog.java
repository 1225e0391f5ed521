package dev.meshkeep.server.watch;

import dev.meshkeep.schemas.watch.Copy;
import dev.meshkeep.schemas.watch.Views;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one stream has to tell, as a compacted log: one entry for each entity, however far its reader is behind. An entry keeps its
 * turn until it is taken, so a busy entity starves no other. It has one reader at a time. Safe on any thread.
 */
final class Backlog implements Views.Observer {
    /** A reader that needs an older departure than these starts over. */
    static final int MAX_DEPARTURES = 4_096;

    private static final int BATCH_BYTES = 256 << 10;
    private static final int SMALL_EVENT_BYTES = 512;

    /** No key is empty. */
    private static final String READY = "";

    sealed interface News {}

    record Shown(Copy copy) implements News {}

    record Gone(String key, Views.Cause cause) implements News {}

    record Ready(long updates) implements News {}

    /** All that is there follows. */
    record Reset() implements News {}

    record Refused(String why) {}

    /**
     * Where a reader stands.
     *
     * @param resetAt the end of the log when it last started over; no earlier departure concerns it
     */
    record Position(long number, long resetAt) {}

    record Entry(Position after, News news) {}

    private final boolean holdersOnly;
    private final TreeMap<Long, News> log = new TreeMap<>();
    private final Map<String, Long> numbers = new HashMap<>();
    private final TreeMap<Long, String> departures = new TreeMap<>();
    private long end;
    private long forgotten;
    private long updates;
    private @Nullable Position taken;
    private String reader = "";
    private @Nullable Refused refusal;

    Backlog(boolean holdersOnly) {
        this.holdersOnly = holdersOnly;
    }

    /** Replaces the reader with one that goes on from a position, or else starts over. */
    synchronized void attach(String connection, @Nullable Position from) {
        reader = connection;
        taken = from != null && taken != null && from.number <= taken.number && from.resetAt == taken.resetAt
                ? from
                : null;
        updates = 0;
        // Entries that were taken and lost may have moved behind it.
        drop(READY);
        notifyAll();
    }

    /** Sends the reader away, for good if there is a reason to give. */
    synchronized void end(@Nullable Refused why) {
        refusal = why;
        reader = "";
        log.clear();
        numbers.clear();
        departures.clear();
        notifyAll();
    }

    /** Counts a change of targets by the present reader. */
    synchronized long countUpdate() {
        return ++updates;
    }

    synchronized int size() {
        return log.size();
    }

    /** The next entries, which are none if the wait runs out, or null if this connection is no longer the reader. */
    synchronized @Nullable List<Entry> take(String connection, Duration wait) throws InterruptedException {
        long endNanos = System.nanoTime() + wait.toNanos();
        for (long left;
                reader.equals(connection)
                        && taken != null
                        && log.higherKey(taken.number) == null
                        && (left = endNanos - System.nanoTime()) > 0; ) TimeUnit.NANOSECONDS.timedWait(this, left);
        if (!reader.equals(connection)) return null;
        if (taken == null || Math.max(taken.number, taken.resetAt) < forgotten) return List.of(startOver());
        List<Entry> batch = new ArrayList<>();
        long bytes = 0;
        for (Map.Entry<Long, News> next : log.tailMap(taken.number, false).entrySet()) {
            taken = new Position(next.getKey(), taken.resetAt);
            if (next.getValue() instanceof Gone && taken.number <= taken.resetAt) continue;
            batch.add(new Entry(taken, next.getValue()));
            bytes += next.getValue() instanceof Shown shown ? shown.copy.bytes() : SMALL_EVENT_BYTES;
            if (bytes >= BATCH_BYTES) break;
        }
        return batch;
    }

    synchronized @Nullable Refused refusal() {
        return refusal;
    }

    private Entry startOver() {
        taken = new Position(0, end);
        Entry reset = new Entry(taken, new Reset());
        News ready = drop(READY);
        if (ready != null) put(READY, ready);
        return reset;
    }

    @Override
    public synchronized void shown(@Nullable Copy before, Copy now) {
        Long number = numbers.get(now.key());
        // The entry must not keep an old state alive.
        if (holdersOnly && number != null && before != null && before.holder() == now.holder())
            log.put(number, new Shown(now));
        else put(now.key(), new Shown(now));
    }

    @Override
    public synchronized void gone(Copy last, Views.Cause cause) {
        departures.put(put(last.key(), new Gone(last.key(), cause)), last.key());
        if (departures.size() <= MAX_DEPARTURES) return;
        forgotten = Math.max(forgotten, departures.firstKey());
        drop(departures.firstEntry().getValue());
    }

    @Override
    public synchronized void ready() {
        drop(READY);
        put(READY, new Ready(updates));
    }

    private long put(String key, News news) {
        Long earlier = numbers.get(key);
        drop(key);
        long number = earlier != null && (taken == null || earlier > taken.number) ? earlier : ++end;
        numbers.put(key, number);
        log.put(number, news);
        notifyAll();
        return number;
    }

    private @Nullable News drop(String key) {
        Long number = numbers.remove(key);
        if (number == null) return null;
        departures.remove(number);
        return log.remove(number);
    }
}
