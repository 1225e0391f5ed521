package dev.meshkeep.cache;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the one line that each call gets, and keeps the counts. */
final class CallLog {
    private static final Logger LOG = LoggerFactory.getLogger(SharedCache.class);

    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder errors = new LongAdder();
    private final LongAdder puts = new LongAdder();
    private final LongAdder computed = new LongAdder();
    private final LongAdder bytesRead = new LongAdder();
    private final LongAdder bytesWritten = new LongAdder();

    void hit(String key, int bytes, long startNanos) {
        hits.increment();
        bytesRead.add(bytes);
        line("get", key, "hit", bytes, startNanos);
    }

    void miss(String key, String cause, long startNanos) {
        misses.increment();
        line("get", key, cause.isEmpty() ? "miss" : "miss (" + cause + ")", 0, startNanos);
    }

    void computed(String key, int bytes, long startNanos) {
        misses.increment();
        computed.increment();
        line("get", key, "miss (computed here)", bytes, startNanos);
    }

    /** A call that the cache took no part in, because it is off or the key is not allowed. */
    void missedUncached() {
        misses.increment();
    }

    void computedUncached() {
        misses.increment();
        computed.increment();
    }

    void put(String key, boolean written, int bytes, long startNanos) {
        puts.increment();
        bytesWritten.add(written ? bytes : 0);
        line("put", key, written ? "stored" : "already stored", bytes, startNanos);
    }

    void dropped(String key, String cause, int bytes, long startNanos) {
        line("put", key, "dropped (" + cause + ")", bytes, startNanos);
    }

    void error(String what) {
        errors.increment();
        LOG.warn("cache: {}", what);
    }

    CacheStats stats() {
        return new CacheStats(
                hits.sum(),
                misses.sum(),
                errors.sum(),
                puts.sum(),
                computed.sum(),
                bytesRead.sum(),
                bytesWritten.sum());
    }

    private static void line(String call, String key, String outcome, int bytes, long startNanos) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        LOG.info("cache {} {}: {}, {} bytes, {} ms", call, key, outcome, bytes, millis);
    }
}
