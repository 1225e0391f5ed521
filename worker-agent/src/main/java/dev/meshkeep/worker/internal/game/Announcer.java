package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues the listener's calls. */
public final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private WorkerListener listener;
    private final Callbacks callbacks;
    private final Counters counters;
    private final LostEntities lost = new LostEntities();
    private final Set<Object> leaving = Collections.newSetFromMap(new IdentityHashMap<>());

    public Announcer(WorkerListener listener, Callbacks callbacks, Counters counters) {
        this.listener = listener;
        this.callbacks = callbacks;
        this.counters = counters;
    }

    public void listen(WorkerListener game) {
        listener = game;
    }

    public void tell(String method, Consumer<WorkerListener> call) {
        callbacks.call(() -> method, () -> call.accept(listener));
    }

    /** The outcome is what the game threw, or null. It is passed on before any other callback runs. */
    public void arrived(Object entity, Arrival how, Consumer<@Nullable Throwable> outcome) {
        callbacks.post(() -> {
            Throwable failure = null;
            try {
                listener.onArrive(entity, how);
            } catch (Throwable thrown) {
                failure = thrown;
            }
            outcome.accept(failure);
            if (failure != null) callbacks.report("onArrive of " + how.key(), failure);
        });
    }

    public void left(Object entity, Departure why) {
        leaving.add(entity);
        lost.left(entity, why);
        callbacks.call(() -> "onLeave of " + why.key(), () -> {
            leaving.remove(entity);
            listener.onLeave(entity, why);
        });
    }

    /** How an object left, unless the game itself released or destroyed it. */
    public @Nullable Departure lossOf(Object object) {
        return lost.find(object);
    }

    public void unreadableType(String typeName, String why) {
        LOG.warn("this build cannot read every {} that the mesh holds: {}", typeName, why);
        tell("onUnreadableType", game -> game.onUnreadableType(typeName, why));
    }

    /** Whether an object is gone, and the game has yet to hear of it. */
    public boolean isLeaving(Object object) {
        return leaving.contains(object);
    }

    public void restoreFailed(String key, Exception why) {
        counters.count(Counters.Event.RESTORE_FAILED);
        LOG.warn("cannot restore {}, so its record stays as it is: {}", key, why.getMessage());
        tell("onRestoreFailed", game -> game.onRestoreFailed(key, why));
    }

    public void saveFailed(Object entity, Exception why) {
        counters.count(Counters.Event.SAVE_FAILED);
        LOG.warn("{}; its last good save stands", why.getMessage());
        tell("onSaveFailed", game -> game.onSaveFailed(entity, why));
    }
}
