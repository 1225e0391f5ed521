package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Sighting;
import dev.meshkeep.schemas.event.Sightings;
import dev.meshkeep.schemas.event.SightingsRead;
import dev.meshkeep.schemas.event.StartWatch;
import dev.meshkeep.schemas.event.StopWatch;
import dev.meshkeep.schemas.event.WatchLapsed;
import dev.meshkeep.schemas.event.WatchPage;
import dev.meshkeep.schemas.event.WatchRow;
import dev.meshkeep.schemas.event.WatcherRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells watchers of each change of the places and keys that they watch. Nothing is queued for one that falls behind: its watches
 * lapse, and it pages through the present records again when it can.
 */
final class Watchers {
    private static final String WATCHERS = "watcher/";
    private static final String TARGETS = "watched/";
    private static final ControlRow WATCHED = new ControlRow(new WatchRow());
    private static final int RECORDS_PER_PAGE = 2_048;
    private static final int BYTES_PER_REPLY = 512 << 10;
    private static final int MAX_WINDOW_BYTES = 16 << 20;
    private static final int SIGHTING_BYTES = 96;

    private static final class Batch {
        final List<Sighting> sightings = new ArrayList<>();
        int bytes;

        void add(Sighting sighting) {
            sightings.add(sighting);
            bytes += SIGHTING_BYTES + 3 * sighting.getKey().length();
            if (sighting.getContent() instanceof Entity entity) bytes += AtomicParts.bytesOf(entity);
        }
    }

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;

    /** The ledger's rows by place and by key, since every save asks. */
    private final Map<String, Set<Long>> byPlace = new HashMap<>();

    private final Map<String, Set<Long>> byKey = new HashMap<>();
    private final Map<Long, Batch> unsent = new TreeMap<>();

    Watchers(Ledger ledger, Senders senders, Replies replies) {
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        for (String name : ledger.rowNames(TARGETS)) {
            String[] parts = name.split("/", 3);
            index(HexFormat.fromHexDigitsToLong(parts[1]), parts[2]);
        }
    }

    /** Applies a watcher's request, and says whether it was one. */
    boolean apply(Request request) {
        long watcher = request.getSender();
        Object body = request.getBody();
        if (body instanceof StartWatch start) {
            WatcherRow row = find(watcher);
            int window = Math.min(MAX_WINDOW_BYTES, start.getWindowBytes());
            if (row == null) put(watcher, new WatcherRow(0L, 0L, window));
            replies.answer(request, page(watcher, start));
        } else if (body instanceof StopWatch stop) {
            stop.getTargets().forEach(target -> remove(watcher, target));
        } else if (body instanceof SightingsRead read) {
            WatcherRow row = find(watcher);
            // After a lapse the count begins anew, and a late report must not run ahead of it.
            if (row != null && read.getThroughBytes() <= row.getSentBytes())
                put(watcher, new WatcherRow(row.getSentBytes(), read.getThroughBytes(), row.getWindowBytes()));
        } else {
            return false;
        }
        return true;
    }

    void stored(String key, @Nullable Header old, Header header, Entity entity) {
        if (isWatching()) tell(key, old == null ? header : old, header, header.deleted() ? null : entity);
    }

    void moved(String key, Header header, Motion motion) {
        if (isWatching()) tell(key, header, header, motion);
    }

    /** Sends what a record of the log has changed. */
    void flush() {
        if (!unsent.isEmpty()) List.copyOf(unsent.keySet()).forEach(watcher -> send(watcher, 0));
    }

    void afterFence(long incarnation) {
        drop(incarnation);
        for (String name : ledger.rowNames(WATCHERS))
            send(HexFormat.fromHexDigitsToLong(name.substring(WATCHERS.length())), incarnation);
    }

    private boolean isWatching() {
        return !byPlace.isEmpty() || !byKey.isEmpty();
    }

    private void tell(String key, Header old, Header header, @Nullable Object content) {
        Set<Long> watchers = union(byPlace.get(header.place()), byKey.get(key));
        if (!old.place().equals(header.place())) watchers = union(watchers, byPlace.get(old.place()));
        if (watchers == null) return;
        Sighting sighting = sighting(key, header, content);
        for (long watcher : List.copyOf(watchers)) {
            Batch batch = unsent.computeIfAbsent(watcher, none -> new Batch());
            batch.add(sighting);
            if (batch.bytes >= BYTES_PER_REPLY) send(watcher, 0);
        }
    }

    private static @Nullable Set<Long> union(@Nullable Set<Long> one, @Nullable Set<Long> other) {
        if (one == null || other == null) return one == null ? other : one;
        Set<Long> both = new TreeSet<>(one);
        both.addAll(other);
        return both;
    }

    private void send(long watcher, long fenced) {
        Batch batch = Objects.requireNonNullElseGet(unsent.remove(watcher), Batch::new);
        WatcherRow row = requireNonNull(find(watcher));
        if (row.getSentBytes() - row.getReadBytes() > row.getWindowBytes()) {
            drop(watcher);
            replies.tell(watcher, new WatchLapsed());
            return;
        }
        long sentBytes = row.getSentBytes() + SIGHTING_BYTES + batch.bytes;
        put(watcher, new WatcherRow(sentBytes, row.getReadBytes(), row.getWindowBytes()));
        replies.tell(watcher, new Sightings(batch.sightings, fenced, sentBytes));
    }

    private WatchPage page(long watcher, StartWatch start) {
        Batch page = new Batch();
        String after = start.getAfter();
        int finished = 0;
        for (String target : start.getTargets()) {
            if (index(watcher, target)) ledger.putRow(targetsOf(watcher) + target, WATCHED);
            boolean isEntity = Places.isEntity(target);
            int room = RECORDS_PER_PAGE - page.sightings.size();
            for (String key : isEntity ? List.of(target.substring(1)) : ledger.keysIn(target, after, room)) {
                Header header = ledger.header(key);
                if (header == null || header.deleted()) continue;
                page.add(sighting(key, header, ledger.record(key).getEntity()));
                if (page.sightings.size() == RECORDS_PER_PAGE || page.bytes >= BYTES_PER_REPLY)
                    return new WatchPage(page.sightings, isEntity ? finished + 1 : finished, isEntity ? "" : key);
            }
            finished++;
            after = "";
        }
        return new WatchPage(page.sightings, finished, "");
    }

    private Sighting sighting(String key, Header header, @Nullable Object content) {
        long holder = senders.isAlive(header.holder()) ? header.holder() : 0;
        return new Sighting(key, header.epoch(), header.version(), holder, content);
    }

    private void drop(long watcher) {
        if (find(watcher) == null) return;
        String prefix = targetsOf(watcher);
        ledger.rowNames(prefix).forEach(name -> remove(watcher, name.substring(prefix.length())));
        ledger.removeRow(WATCHERS + Topics.hex(watcher));
        unsent.remove(watcher);
    }

    private boolean index(long watcher, String target) {
        return indexOf(target)
                .computeIfAbsent(nameIn(target), none -> new TreeSet<>())
                .add(watcher);
    }

    private void remove(long watcher, String target) {
        Set<Long> watchers = indexOf(target).get(nameIn(target));
        if (watchers == null || !watchers.remove(watcher)) return;
        if (watchers.isEmpty()) indexOf(target).remove(nameIn(target));
        ledger.removeRow(targetsOf(watcher) + target);
    }

    private Map<String, Set<Long>> indexOf(String target) {
        return Places.isEntity(target) ? byKey : byPlace;
    }

    private static String nameIn(String target) {
        return Places.isEntity(target) ? target.substring(1) : target;
    }

    private @Nullable WatcherRow find(long watcher) {
        ControlRow row = ledger.row(WATCHERS + Topics.hex(watcher));
        return row == null ? null : (WatcherRow) row.getBody();
    }

    private void put(long watcher, WatcherRow row) {
        ledger.putRow(WATCHERS + Topics.hex(watcher), new ControlRow(row));
    }

    private static String targetsOf(long watcher) {
        return TARGETS + Topics.hex(watcher) + "/";
    }
}
