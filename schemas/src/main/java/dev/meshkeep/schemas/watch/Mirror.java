package dev.meshkeep.schemas.watch;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Sighting;
import dev.meshkeep.schemas.event.Sightings;
import dev.meshkeep.schemas.event.SightingsRead;
import dev.meshkeep.schemas.event.StartWatch;
import dev.meshkeep.schemas.event.StopWatch;
import dev.meshkeep.schemas.event.WatchPage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One partition's records in the targets that a sender watches, kept up to date from its replies. */
final class Mirror {
    /** Hears of each change, once the mirror has it. */
    interface Listener {
        /** An entity that has only left the targets is null, and not deleted. */
        void changed(String key, @Nullable Copy now, boolean deleted);
    }

    private final Consumer<Object> send;
    private final Listener listener;
    private final int windowBytes;
    private final Map<String, Copy> copies = new HashMap<>();
    private final Map<String, Set<String>> keysByPlace = new HashMap<>();
    private final Set<String> wanted = new LinkedHashSet<>();

    /** The targets that have yet to be paged through, in order. */
    private final Set<String> unread = new LinkedHashSet<>();

    /** Those of which every change has come since their first page. */
    private final Set<String> followed = new HashSet<>();

    /** Copies that may have missed a change. Those that no page confirms are gone. */
    private final Set<String> doubtful = new LinkedHashSet<>();

    private final List<String> stopped = new ArrayList<>();

    /** The targets of the request that awaits its page; an empty one was given up meanwhile. */
    private final List<String> asked = new ArrayList<>();

    private String begun = "";
    private String after = "";
    private long reportedBytes;
    private long heldBytes;

    Mirror(Consumer<Object> send, Listener listener, int windowBytes) {
        this.send = send;
        this.listener = listener;
        this.windowBytes = windowBytes;
    }

    void add(String target) {
        if (wanted.add(target)) unread.add(target);
    }

    void remove(String target) {
        if (!wanted.remove(target)) return;
        unread.remove(target);
        followed.remove(target);
        asked.replaceAll(one -> one.equals(target) ? "" : one);
        if (begun.equals(target)) begun = "";
        stopped.add(target);
        for (String key : keysIn(target)) {
            Copy copy = requireNonNull(copies.get(key));
            if (!isIn(wanted, copy)) store(key, null);
            else if (!isIn(followed, copy)) doubtful.add(key);
        }
    }

    @Nullable
    Copy find(String key) {
        return copies.get(key);
    }

    List<String> keysIn(String target) {
        if (!Places.isEntity(target)) return List.copyOf(keysByPlace.getOrDefault(target, Set.of()));
        return copies.containsKey(target.substring(1)) ? List.of(target.substring(1)) : List.of();
    }

    long heldBytes() {
        return heldBytes;
    }

    long bytesIn(String target) {
        return keysIn(target).stream()
                .mapToLong(key -> requireNonNull(copies.get(key)).bytes())
                .sum();
    }

    boolean isComplete() {
        return unread.isEmpty() && asked.isEmpty() && doubtful.isEmpty();
    }

    void sendRequests() {
        while (!stopped.isEmpty()) {
            List<String> some = stopped.subList(0, Math.min(stopped.size(), Limits.MAX_PLACES_PER_CLAIM));
            send.accept(new StopWatch(List.copyOf(some)));
            some.clear();
        }
        if (!asked.isEmpty()) return;
        if (unread.isEmpty()) {
            if (!doubtful.isEmpty()) List.copyOf(doubtful).forEach(key -> change(key, null, false));
            return;
        }
        unread.stream().limit(Limits.MAX_PLACES_PER_CLAIM).forEach(asked::add);
        send.accept(new StartWatch(List.copyOf(asked), asked.get(0).equals(begun) ? after : "", windowBytes));
    }

    void paged(WatchPage page) {
        begun = page.getAfter().isEmpty() ? "" : asked.get(page.getFinished());
        after = page.getAfter();
        followed.add(begun);
        for (String target : asked.subList(0, page.getFinished())) {
            followed.add(target);
            unread.remove(target);
        }
        asked.clear();
        page.getSightings().forEach(this::take);
    }

    void sighted(Sightings news) {
        news.getSightings().forEach(this::take);
        if (news.getFenced() != 0) {
            for (Copy copy : copies.values().stream()
                    .filter(one -> one.holder() == news.getFenced())
                    .toList()) {
                if (copies.containsKey(copy.key()))
                    change(copy.key(), new Copy(copy.key(), copy.epoch(), copy.version(), 0, copy.entity()), false);
            }
        }
        if (news.getThroughBytes() - reportedBytes < windowBytes / 4) return;
        reportedBytes = news.getThroughBytes();
        send.accept(new SightingsRead(reportedBytes));
    }

    void lapsed() {
        unread.addAll(wanted);
        followed.clear();
        asked.replaceAll(target -> "");
        doubtful.addAll(copies.keySet());
        begun = "";
        reportedBytes = 0;
    }

    private void take(Sighting sighting) {
        String key = sighting.getKey();
        Copy before = copies.get(key);
        Entity entity = sighting.getContent() instanceof Entity whole ? whole : null;
        if (sighting.getContent() instanceof Motion motion) {
            // Otherwise its page is yet to come.
            if (before == null || doubtful.contains(key)) return;
            entity = Entities.copy(before.entity());
            entity.setMotion(motion);
        }
        if (entity == null || entity.getWreck()) {
            change(key, null, true);
            return;
        }
        Copy now = new Copy(key, sighting.getEpoch(), sighting.getVersion(), sighting.getHolder(), entity);
        if (isIn(followed, now)) doubtful.remove(key);
        else doubtful.add(key);
        change(key, isIn(wanted, now) ? now : null, false);
    }

    private static boolean isIn(Set<String> targets, Copy copy) {
        return targets.contains(copy.place()) || targets.contains(Places.entity(copy.key()));
    }

    private void change(String key, @Nullable Copy now, boolean deleted) {
        Copy before = store(key, now);
        if (before != null || now != null) listener.changed(key, now, deleted);
    }

    private @Nullable Copy store(String key, @Nullable Copy now) {
        Copy before = now == null ? copies.remove(key) : copies.put(key, now);
        if (now == null) doubtful.remove(key);
        heldBytes += (now == null ? 0 : now.bytes()) - (before == null ? 0 : before.bytes());
        if (before != null
                && now != null
                && before.entity().getLocation().equals(now.entity().getLocation())) return before;
        if (before != null)
            keysByPlace.computeIfPresent(
                    before.place(), (place, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
        if (now != null)
            keysByPlace
                    .computeIfAbsent(now.place(), place -> new LinkedHashSet<>())
                    .add(key);
        return before;
    }
}
