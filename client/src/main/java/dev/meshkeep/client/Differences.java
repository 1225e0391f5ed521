package dev.meshkeep.client;

import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Turns a stream's events, which may repeat or start over, into what has changed. One thread feeds it, and any may read. */
final class Differences<T> {
    static final System.Logger LOG = System.getLogger(WatchStream.class.getName());

    private final StreamListener<T> listener;
    private final Map<String, T> known = new ConcurrentHashMap<>();

    /** Those that were known before a reset, and have not been sent since. */
    private final Set<String> doubtful = new HashSet<>();

    Differences(StreamListener<T> listener) {
        this.listener = listener;
    }

    Map<String, T> known() {
        return known;
    }

    void reset() {
        doubtful.addAll(known.keySet());
    }

    void put(String key, T now) {
        doubtful.remove(key);
        T before = known.put(key, now);
        if (before == null) tell(to -> to.onSeen(now));
        else if (!before.equals(now)) tell(to -> to.onChanged(before, now));
    }

    void remove(String key, StreamListener.Gone why) {
        doubtful.remove(key);
        T last = known.remove(key);
        if (last != null) tell(to -> to.onGone(last, why));
    }

    /** All that is there has been sent. */
    void complete() {
        List.copyOf(doubtful).forEach(key -> remove(key, StreamListener.Gone.UNKNOWN));
    }

    void tell(Consumer<StreamListener<T>> call) {
        try {
            call.accept(listener);
        } catch (RuntimeException | AssertionError e) {
            LOG.log(Level.ERROR, "The listener of a watch threw", e);
        }
    }
}
