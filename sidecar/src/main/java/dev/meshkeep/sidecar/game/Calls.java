package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.protocol.Done;
import dev.meshkeep.sidecar.protocol.Failed;
import dev.meshkeep.sidecar.protocol.FailureKind;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The game's ids that are in use: calls that wait for a result, and what it has opened. */
final class Calls {
    private static final int MAX_OPEN = 1 << 18;

    private final Outlet outlet;
    private final Map<Long, Runnable> closers = new HashMap<>();
    private List<Long> unwritten = new ArrayList<>();

    Calls(Outlet outlet) {
        this.outlet = outlet;
    }

    int count() {
        return closers.size() + unwritten.size();
    }

    /** Makes a call of the worker, and gives the game what a function makes of its result. */
    <T> void answer(long call, Supplier<Pending<T>> start, Function<T, @Nullable Object> result) {
        await(call, start, value -> done(call, result.apply(value)));
    }

    void confirm(long call, Supplier<Pending<Saved>> write) {
        answer(call, write, saved -> null);
    }

    /** The same, where the game's result is left to the callback. */
    <T> void await(long call, Supplier<Pending<T>> start, Consumer<T> then) {
        requireFree(call);
        Pending<T> pending = start.get();
        if (call != 0) closers.put(call, pending::cancel);
        pending.then(value -> {
                    closers.remove(call);
                    then.accept(value);
                })
                .otherwise(why -> {
                    closers.remove(call);
                    fail(call, why);
                });
    }

    /** Has a call done once what has been written by the next poll is stored. Many share one wait. */
    void doneOnceStored(long call) {
        if (call != 0) unwritten.add(call);
    }

    void awaitStored(Supplier<Pending<Saved>> written) {
        if (unwritten.isEmpty()) return;
        List<Long> calls = unwritten;
        unwritten = new ArrayList<>();
        written.get()
                .then(saved -> calls.forEach(call -> done(call, null)))
                .otherwise(why -> calls.forEach(call -> fail(call, why)));
    }

    void done(long call, @Nullable Object result) {
        if (call != 0) outlet.tell(new Done(call, result));
    }

    void fail(long call, RuntimeException why) {
        FailureKind kind = why instanceof MeshException mesh
                ? Translation.same(mesh.kind(), FailureKind.class)
                : FailureKind.INVALID;
        outlet.tell(new Failed(call, kind, String.valueOf(why.getMessage())));
    }

    void requireFree(long id) {
        if (closers.containsKey(id)) throw Hangup.violation("the id %d is in use", id);
        if (id != 0 && count() >= MAX_OPEN)
            throw new MeshException(MeshException.Kind.BACKLOG_FULL, "%d calls wait already".formatted(MAX_OPEN));
    }

    void open(long id, Runnable closer) {
        closers.put(id, closer);
    }

    /** Says whether it was open. */
    boolean forget(long id) {
        return closers.remove(id) != null;
    }

    void close(long id) {
        Runnable closer = closers.remove(id);
        if (closer != null) closer.run();
    }
}
