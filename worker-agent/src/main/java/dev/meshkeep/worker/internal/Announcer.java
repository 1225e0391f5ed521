package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues the listener's calls. */
final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    WorkerListener listener;

    private final Callbacks callbacks;
    private final Counters counters;
    private final LostEntities lost = new LostEntities();
    private final Set<Object> leaving = Collections.newSetFromMap(new IdentityHashMap<>());

    Announcer(WorkerListener listener, Callbacks callbacks, Counters counters) {
        this.listener = listener;
        this.callbacks = callbacks;
        this.counters = counters;
    }

    void tell(String method, Consumer<WorkerListener> call) {
        callbacks.call(() -> method, () -> call.accept(listener));
    }

    /** @param outcome gets what the game threw, or null, before any other callback runs */
    void arrived(Tracked entity, Arrival.Kind kind, Consumer<@Nullable Throwable> outcome) {
        Arrival how = new Arrival(kind, entity.key, Captures.whereabouts(entity.location));
        callbacks.post(() -> {
            Throwable failure = null;
            try {
                listener.onArrive(entity.object, how);
            } catch (Throwable thrown) {
                failure = thrown;
            }
            outcome.accept(failure);
            if (failure != null) callbacks.report("onArrive of " + entity.key, failure);
        });
    }

    void left(Tracked entity, Departure.Kind kind, Optional<Holder> newHolder) {
        Departure why = new Departure(kind, entity.key, newHolder);
        leaving.add(entity.object);
        lost.left(entity.object, why);
        callbacks.call(() -> "onLeave of " + entity.key, () -> {
            leaving.remove(entity.object);
            listener.onLeave(entity.object, why);
        });
    }

    /** How an object left, unless the game itself released or destroyed it. */
    @Nullable
    Departure lossOf(Object object) {
        return lost.find(object);
    }

    void unreadableType(String typeName, String why) {
        LOG.warn("this build cannot read every {} that the mesh holds: {}", typeName, why);
        tell("onUnreadableType", game -> game.onUnreadableType(typeName, why));
    }

    /** Whether an object is gone, and the game has yet to hear of it. */
    boolean isLeaving(Object object) {
        return leaving.contains(object);
    }

    void restoreFailed(String key, Exception why) {
        counters.restoreFailures++;
        LOG.warn("cannot restore {}, so its record stays as it is: {}", key, why.getMessage());
        tell("onRestoreFailed", game -> game.onRestoreFailed(key, why));
    }

    void saveFailed(Tracked entity, Exception why) {
        counters.saveFailures++;
        LOG.warn("{}; its last good save stands", why.getMessage());
        tell("onSaveFailed", game -> game.onSaveFailed(entity.object, why));
    }
}
