package dev.meshkeep.worker.internal.watching;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.watch.Copy;
import dev.meshkeep.schemas.watch.Views;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.Watch;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.ThreadGuard;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The game's watches, which outlast an incarnation. */
public final class Watches {
    private final class Open implements Watch, Views.Observer {
        final WatchListener listener;

        /** As the listener has heard it. */
        final Map<String, Seen> seen = new LinkedHashMap<>();

        Watched watched = Watched.NOTHING;
        Views.@Nullable View view;
        long updates;
        long readyAfter = -1;

        Open(WatchListener listener) {
            this.listener = listener;
        }

        @Override
        public void update(Watched next) {
            guard.check();
            if (!open.contains(this)) throw new IllegalStateException("the watch is closed");
            checkRoom(next.size() - watched.size());
            change(next);
        }

        void change(Watched next) {
            size += next.size() - watched.size();
            watched = next;
            updates++;
            if (current == null) return;
            if (view == null) view = current.open(this);
            Set<String> targets = new LinkedHashSet<>();
            next.containerIds().forEach(id -> targets.add(Places.container(id)));
            next.keys().forEach(key -> targets.add(Places.entity(key)));
            view.update(targets);
        }

        @Override
        public boolean isReady() {
            return readyAfter == updates;
        }

        @Override
        public Optional<Seen> find(String key) {
            guard.checkThread();
            return Optional.ofNullable(seen.get(key));
        }

        @Override
        public List<Seen> all() {
            guard.checkThread();
            return List.copyOf(seen.values());
        }

        @Override
        public void close() {
            guard.checkThread();
            if (open.remove(this)) change(Watched.NOTHING);
            seen.clear();
        }

        @Override
        public void shown(@Nullable Copy before, Copy now) {
            Seen entity = requireNonNull(current).seen(now);
            boolean onlyMoved = before != null
                    && before.holder() == now.holder()
                    && Entities.areEqualButForMotion(before.entity(), now.entity());
            tell(now.key(), () -> {
                seen.put(now.key(), entity);
                if (before == null) listener.onSeen(entity);
                else if (onlyMoved) listener.onMoved(entity);
                else listener.onChanged(entity);
            });
        }

        @Override
        public void gone(Copy last, Views.Cause cause) {
            WatchListener.Gone why = requireNonNull(current).why(last.key(), cause);
            tell(last.key(), () -> forget(last.key(), why));
        }

        @Override
        public void ready() {
            long after = updates;
            tell("", () -> {
                readyAfter = after;
                if (isReady()) listener.onReady();
            });
        }

        void interrupt() {
            view = null;
            updates++;
            // What is queued comes first, and each of these before whatever a later incarnation brings.
            callbacks.post(() -> List.copyOf(seen.keySet())
                    .forEach(key -> tell(key, () -> forget(key, WatchListener.Gone.INTERRUPTED))));
        }

        private void forget(String key, WatchListener.Gone why) {
            listener.onGone(requireNonNull(seen.remove(key)), why);
        }

        private void tell(String key, Runnable call) {
            callbacks.call(() -> key.isEmpty() ? "a watch" : "a watch of " + key, () -> {
                if (open.contains(this)) call.run();
            });
        }
    }

    private final Callbacks callbacks;
    private final ThreadGuard guard;
    private final Set<Open> open = new LinkedHashSet<>();
    private @Nullable Watching current;
    private int size;

    public Watches(Callbacks callbacks, ThreadGuard guard) {
        this.callbacks = callbacks;
        this.guard = guard;
    }

    public Watch open(Watched watched, WatchListener listener) {
        guard.check();
        checkRoom(watched.size());
        Open watch = new Open(listener);
        open.add(watch);
        watch.change(watched);
        return watch;
    }

    public void attach(Watching admitted) {
        current = admitted;
        open.forEach(watch -> watch.change(watch.watched));
    }

    public void detach() {
        current = null;
        open.forEach(Open::interrupt);
    }

    private void checkRoom(int more) {
        if (size + more > Watched.MAX_PER_WORKER) {
            throw new IllegalArgumentException("a worker may watch %d containers and keys, and this would make %d"
                    .formatted(Watched.MAX_PER_WORKER, size + more));
        }
    }
}
