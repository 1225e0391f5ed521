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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues the listener's calls. */
final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    WorkerListener listener;

    private final Callbacks callbacks;
    private final Counters counters;
    private final Set<Object> leaving = Collections.newSetFromMap(new IdentityHashMap<>());

    Announcer(WorkerListener listener, Callbacks callbacks, Counters counters) {
        this.listener = listener;
        this.callbacks = callbacks;
        this.counters = counters;
    }

    void tell(Consumer<WorkerListener> call) {
        callbacks.post(() -> call.accept(listener));
    }

    void arrived(Tracked entity, Arrival.Kind kind) {
        Arrival how = new Arrival(kind, entity.key, Captures.whereabouts(entity.location));
        tell(game -> game.onArrive(entity.object, how));
    }

    void left(Tracked entity, Departure.Kind kind, Optional<Holder> newHolder) {
        leaving.add(entity.object);
        tell(game -> {
            leaving.remove(entity.object);
            game.onLeave(entity.object, new Departure(kind, entity.key, newHolder));
        });
    }

    /** Whether an object is gone, and the game has yet to hear of it. */
    boolean isLeaving(Object object) {
        return leaving.contains(object);
    }

    void restoreFailed(String key, Exception why) {
        counters.restoreFailures++;
        LOG.warn("cannot restore {}, so its record stays as it is: {}", key, why.getMessage());
        tell(game -> game.onRestoreFailed(key, why));
    }

    void saveFailed(Tracked entity, Exception why) {
        counters.saveFailures++;
        LOG.warn("{}; its last good save stands", why.getMessage());
        tell(game -> game.onSaveFailed(entity.object, why));
    }
}
