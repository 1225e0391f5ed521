package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.protocol.Compute;
import dev.meshkeep.sidecar.protocol.Computed;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Has a game compute what the cache lacks. The cache wants a blocking call for that, so each waits on a thread. */
final class Computations implements AutoCloseable {
    private static final int AT_ONCE = 32;

    private final Outlet outlet;
    private final Worker worker;
    private final Map<Long, CompletableFuture<byte[]>> unanswered = new HashMap<>();
    private final ThreadPoolExecutor threads =
            new ThreadPoolExecutor(AT_ONCE, AT_ONCE, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "meshkeep-compute");
                thread.setDaemon(true);
                return thread;
            });

    Computations(Outlet outlet, Worker worker) {
        this.outlet = outlet;
        this.worker = worker;
        threads.allowCoreThreadTimeOut(true);
    }

    Pending<byte[]> getOrCompute(long call, String key) {
        if (call == 0) throw Hangup.violation("a CacheGetOrCompute needs a call");
        return worker.cache().getOrCompute(key, threads, () -> {
            CompletableFuture<byte[]> bytes = new CompletableFuture<>();
            worker.executor().execute(() -> {
                unanswered.put(call, bytes);
                outlet.tell(new Compute(call));
            });
            outlet.wake();
            return bytes.get();
        });
    }

    void computed(Computed computed) {
        CompletableFuture<byte[]> bytes = unanswered.remove(computed.getComputing());
        if (bytes == null) throw Hangup.violation("no Compute came for the call %d", computed.getComputing());
        if (computed.getFailure() == null) bytes.complete(Fields.bytesOf(computed.getValue()));
        else bytes.completeExceptionally(new GameException(computed.getFailure()));
    }

    /** Call it after the worker has closed. Each computation then fails, which frees its lease for another worker. */
    @Override
    public void close() {
        threads.shutdown();
        unanswered.values().forEach(bytes -> bytes.completeExceptionally(new GameException("the game has left")));
    }
}
