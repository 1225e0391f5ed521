package dev.meshkeep.cache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheThreads;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Runs blocking requests on a few threads. Each future completes within the timeout and never with an exception, and
 * cancelling one interrupts its request.
 */
final class Requests {
    interface Request<T> {
        T send() throws IOException;
    }

    static final int MAX_PENDING = 10_000;
    static final long MAX_PENDING_BYTES = 256L << 20;

    private static final long CLOSE_GRACE_MILLIS = 5_000;

    private final CacheSettings settings;
    private final CallLog log;
    private final ExecutorService transfers;
    private final ExecutorService renewals = CacheThreads.scheduler("lease", 1);
    private final ScheduledExecutorService timer = CacheThreads.scheduler("timer", 1);
    /** For each pending request, the way to end it. */
    private final Set<Runnable> abandons = ConcurrentHashMap.newKeySet();

    private final AtomicLong pendingBytes = new AtomicLong();

    private volatile long retryAtNanos = System.nanoTime();

    Requests(CacheSettings settings, CallLog log) {
        this.settings = settings;
        this.log = log;
        this.transfers = CacheThreads.scheduler("request", settings.maxInFlight());
    }

    /** Sends a request that holds on to {@code bytes} of memory until it is done. */
    <T> CompletableFuture<Reply<T>> send(long bytes, Request<T> request) {
        if (isBackingOff()) {
            return CompletableFuture.completedFuture(Reply.failed("backing off"));
        }
        // One object by itself may be larger than the whole allowance.
        boolean overBytes = pendingBytes.addAndGet(bytes) > Math.max(MAX_PENDING_BYTES, bytes) && bytes > 0;
        if (overBytes || abandons.size() >= MAX_PENDING) {
            pendingBytes.addAndGet(-bytes);
            log.error("too many requests are waiting for the store");
            return CompletableFuture.completedFuture(Reply.failed("too many requests waiting"));
        }
        CompletableFuture<Reply<T>> reply = start(transfers, request, this::isBackingOff);
        Futures.whenDone(reply, () -> pendingBytes.addAndGet(-bytes));
        return reply;
    }

    /** Sends a request that keeps a lease alive. It waits neither behind large objects nor for a back-off to end. */
    <T> CompletableFuture<Reply<T>> sendUrgently(Request<T> request) {
        return start(renewals, request, () -> false);
    }

    private <T> CompletableFuture<Reply<T>> start(ExecutorService lane, Request<T> request, BooleanSupplier skip) {
        CompletableFuture<Reply<T>> reply = new CompletableFuture<>();
        Runnable abandon = () -> reply.complete(Reply.failed("closed"));
        abandons.add(abandon);
        Futures.whenDone(reply, () -> abandons.remove(abandon));
        try {
            CompletableFuture<Boolean> cutShort = new CompletableFuture<>();
            Future<?> work = lane.submit(() -> {
                Reply<T> answer = skip.getAsBoolean() ? Reply.failed("backing off") : attempt(request, reply);
                cutShort.complete(false);
                reply.complete(answer);
            });
            Future<?> timeout = timer.schedule(
                    () -> reply.complete(
                            backOff("no answer in " + settings.timeout().toMillis() + " ms")),
                    settings.timeout().toMillis(),
                    MILLISECONDS);
            Futures.whenDone(reply, () -> {
                timeout.cancel(false);
                if (cutShort.complete(true)) {
                    work.cancel(true);
                }
            });
        } catch (RejectedExecutionException closed) {
            abandon.run();
        }
        return reply;
    }

    private <T> Reply<T> attempt(Request<T> request, Future<?> reply) {
        try {
            return Reply.of(request.send());
        } catch (BadObjectException e) {
            String fault = String.valueOf(e.getMessage());
            log.error(fault);
            return Reply.failed(fault);
        } catch (IOException | RuntimeException e) {
            // An interrupt of our own making says nothing about the store.
            return reply.isDone() ? Reply.failed("cancelled") : backOff(describe(e));
        }
    }

    private static String describe(Exception failure) {
        String message = failure.getMessage();
        return message != null && failure.getClass() == IOException.class ? message : failure.toString();
    }

    private <T> Reply<T> backOff(String failure) {
        retryAtNanos = System.nanoTime() + settings.backOff().toNanos();
        log.error("%s; calls are misses for the next %d ms"
                .formatted(failure, settings.backOff().toMillis()));
        return Reply.failed(failure);
    }

    private boolean isBackingOff() {
        return System.nanoTime() - retryAtNanos < 0;
    }

    boolean isClosed() {
        return renewals.isShutdown();
    }

    /** Gives what is under way a few seconds, so that a worker's last result is not lost, and ends the rest. */
    void close() {
        transfers.shutdown();
        try {
            transfers.awaitTermination(CLOSE_GRACE_MILLIS, MILLISECONDS);
            renewals.shutdown();
            renewals.awaitTermination(CLOSE_GRACE_MILLIS / 5, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        renewals.shutdown();
        timer.shutdownNow();
        abandons.forEach(Runnable::run);
    }
}
