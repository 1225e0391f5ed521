package dev.meshkeep.schemas.watch;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Sightings;
import dev.meshkeep.schemas.event.WatchLapsed;
import dev.meshkeep.schemas.event.WatchPage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that one sender watches, as any number of views that share their copies. For one thread. */
public final class Views {
    /** Why an entity is no longer in a view. */
    public enum Cause {
        LEFT,
        DELETED,
        /** It was stowed, or is a player whom nobody holds. */
        PUT_AWAY,
        UNWATCHED,
        HIDDEN
    }

    /** What a view does with an entity, whatever its targets are. */
    public enum Showing {
        SHOW,
        HIDE,
        /** Go on showing what was shown last. */
        FREEZE
    }

    /** What only the sender knows. */
    public interface Owner {
        void send(int partition, Object body);

        /** Whether a view that has this entity also shows what is aboard. */
        boolean showsRiders(Copy copy);

        Showing showing(String key, @Nullable Copy copy);
    }

    /** Hears of one view's changes. It must not call back. */
    public interface Observer {
        void shown(@Nullable Copy before, Copy now);

        void gone(Copy last, Cause cause);

        /** The view has all that was in its targets when they were last changed. */
        void ready();
    }

    /** Some targets, and the entities in them. */
    public final class View {
        private final Observer observer;
        private final Map<String, Copy> shown = new LinkedHashMap<>();
        private Set<String> targets = Set.of();
        private final Set<String> insides = new HashSet<>();

        private View(Observer observer) {
            this.observer = observer;
        }

        /** Each is a {@linkplain Places place or an entity}. An empty set closes the view. */
        public void update(Set<String> next) {
            Set<String> earlier = targets;
            targets = new LinkedHashSet<>(next);
            targets.stream().filter(target -> !earlier.contains(target)).forEach(target -> follow(this, target));
            earlier.stream().filter(target -> !has(target)).forEach(target -> leave(this, target));
            if (targets.isEmpty()) List.copyOf(shown.keySet()).forEach(key -> hide(key, Cause.UNWATCHED));
            unready.add(this);
            settle();
        }

        /** About what the copies in its targets take, shown or not. It goes through them all. */
        public long bytes() {
            return targets.stream()
                    .mapToLong(target -> mirrorsOf(target).stream()
                            .mapToLong(mirror -> mirror.bytesIn(target))
                            .sum())
                    .sum();
        }

        private boolean has(String target) {
            return targets.contains(target) || insides.contains(target);
        }

        private void refresh(String key, Cause ifAbsent) {
            Copy now = mirrorOf(key).find(key);
            Showing showing = owner.showing(key, now);
            boolean byKey = targets.contains(Places.entity(key));
            if (showing == Showing.FREEZE) return;
            if (showing == Showing.HIDE) {
                hide(key, Cause.HIDDEN);
            } else if (now == null || !(byKey || has(now.place()))) {
                hide(key, ifAbsent);
            } else if (!byKey && !now.isInTheWorld()) {
                hide(key, Cause.PUT_AWAY);
            } else {
                show(now);
            }
        }

        private void show(Copy now) {
            Copy before = shown.put(now.key(), now);
            if (before == null) {
                entries++;
                showingKey.computeIfAbsent(now.key(), key -> new ArrayList<>(1)).add(this);
            }
            boolean same = before != null
                    && before.version() == now.version()
                    && before.epoch() == now.epoch()
                    && before.holder() == now.holder();
            if (!same) observer.shown(before, now);
            String inside = Places.carrier(now.key());
            if (before == null && owner.showsRiders(now) && insides.add(inside)) follow(this, inside);
        }

        private void hide(String key, Cause cause) {
            Copy last = shown.remove(key);
            if (last == null) return;
            entries--;
            unlist(showingKey, key, this);
            observer.gone(last, cause);
            String inside = Places.carrier(key);
            if (insides.remove(inside) && !has(inside)) leave(this, inside);
        }
    }

    /** What a reader's entries for one shown entity take of the heap, beside its copy. */
    public static final int ENTRY_BYTES = 320;

    private final Owner owner;
    private final List<Mirror> mirrors;
    private final Map<String, List<View>> byTarget = new HashMap<>();
    private final Map<String, List<View>> showingKey = new HashMap<>();
    private final Set<View> unready = new LinkedHashSet<>();

    /** Carriers nest to any depth, so their riders are not dealt with by recursion. */
    private final Queue<Runnable> steps = new ArrayDeque<>();

    private long entries;

    /** @param windowBytes how far the sender may fall behind on one partition before it has to page again */
    public Views(int partitions, int windowBytes, Owner owner) {
        this.owner = owner;
        mirrors = IntStream.range(0, partitions)
                .mapToObj(partition -> new Mirror(body -> owner.send(partition, body), this::changed, windowBytes))
                .toList();
    }

    public View open(Observer observer) {
        return new View(observer);
    }

    /** About what all the copies take. */
    public long bytes() {
        return mirrors.stream().mapToLong(Mirror::heldBytes).sum();
    }

    /** How many entities the views show, each counted once for every view. */
    public long entries() {
        return entries;
    }

    /** Takes a reply, and says whether it was one for a watcher. */
    public boolean accept(Reply reply) {
        Mirror mirror = mirrors.get(reply.getPartition());
        if (reply.getBody() instanceof Sightings news) mirror.sighted(news);
        else if (reply.getBody() instanceof WatchPage page) mirror.paged(page);
        else if (reply.getBody() instanceof WatchLapsed) mirror.lapsed();
        else return false;
        settle();
        return true;
    }

    /** Call it after updates and replies. */
    public void sendRequests() {
        for (Mirror mirror : mirrors) mirror.sendRequests();
        settle();
        if (unready.isEmpty() || !mirrors.stream().allMatch(Mirror::isComplete)) return;
        unready.forEach(view -> view.observer.ready());
        unready.clear();
    }

    /** The owner has changed its mind about an entity. */
    public void refresh(String key) {
        if (showingKey.isEmpty()) return;
        List.copyOf(showingKey.getOrDefault(key, List.of())).forEach(view -> view.refresh(key, Cause.LEFT));
        settle();
    }

    private void changed(String key, @Nullable Copy now, boolean deleted) {
        Set<View> views = new LinkedHashSet<>(showingKey.getOrDefault(key, List.of()));
        views.addAll(byTarget.getOrDefault(Places.entity(key), List.of()));
        if (now != null) views.addAll(byTarget.getOrDefault(now.place(), List.of()));
        views.forEach(view -> view.refresh(key, deleted ? Cause.DELETED : Cause.LEFT));
    }

    private void follow(View view, String target) {
        List<View> views = byTarget.computeIfAbsent(target, none -> new ArrayList<>(1));
        if (!views.contains(view)) views.add(view);
        for (Mirror mirror : mirrorsOf(target)) {
            mirror.add(target);
            mirror.keysIn(target).forEach(key -> steps.add(() -> view.refresh(key, Cause.UNWATCHED)));
        }
    }

    private void leave(View view, String target) {
        unlist(byTarget, target, view);
        for (Mirror mirror : mirrorsOf(target)) {
            mirror.keysIn(target).forEach(key -> steps.add(() -> view.refresh(key, Cause.UNWATCHED)));
            if (!byTarget.containsKey(target)) mirror.remove(target);
        }
    }

    private void settle() {
        for (Runnable step; (step = steps.poll()) != null; ) step.run();
    }

    private static void unlist(Map<String, List<View>> index, String name, View view) {
        index.computeIfPresent(name, (same, views) -> views.remove(view) && views.isEmpty() ? null : views);
    }

    private List<Mirror> mirrorsOf(String target) {
        return Places.isEntity(target) ? List.of(mirrorOf(target.substring(1))) : mirrors;
    }

    private Mirror mirrorOf(String key) {
        return mirrors.get(Topics.partitionOf(key, mirrors.size()));
    }
}
