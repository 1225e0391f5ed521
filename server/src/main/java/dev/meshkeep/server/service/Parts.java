package dev.meshkeep.server.service;

import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.http.Routes;
import dev.meshkeep.server.state.RecentActions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running parts of a service: what they serve, whether they are ready, and how they end. */
final class Parts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private final Metrics metrics = new Metrics();
    private final List<Routes> routes = new ArrayList<>(List.of(metrics));
    private final Map<String, BooleanSupplier> readiness = new LinkedHashMap<>();
    private final Map<String, Supplier<?>> cards = new ConcurrentSkipListMap<>();
    private final RecentActions actions = new RecentActions();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Closes the part when the service stops, before those that came earlier. */
    synchronized <T extends AutoCloseable> T own(T part) {
        owned.push(part);
        return part;
    }

    void serve(Routes more) {
        routes.add(more);
    }

    /** Keeps the service from being ready while the condition is false. The condition must not block. */
    void await(String what, BooleanSupplier isReady) {
        readiness.put(what, isReady);
    }

    /** Ends the service, with this cause as its last words. Any thread may call. */
    void fail(Throwable cause) {
        ended.completeExceptionally(new UserError(Failures.describe(cause), cause));
    }

    Metrics metrics() {
        return metrics;
    }

    /** The members that parts add to {@code /api/state}, by name. */
    Map<String, Supplier<?>> cards() {
        return cards;
    }

    RecentActions actions() {
        return actions;
    }

    List<Routes> routes() {
        return routes;
    }

    List<String> waitingFor() {
        if (ended.isDone()) {
            return List.of("a restart");
        }
        return readiness.entrySet().stream()
                .filter(entry -> !entry.getValue().getAsBoolean())
                .map(Map.Entry::getKey)
                .toList();
    }

    CompletableFuture<Void> ended() {
        return ended.copy();
    }

    /** Waits for the given time. Returns whether the service has been closed, and throws if it has failed. */
    boolean awaitEnd(Duration time) {
        LockSupport.parkNanos(time.toNanos());
        ended.getNow(null);
        return ended.isDone();
    }

    @Override
    public synchronized void close() {
        ended.complete(null);
        while (!owned.isEmpty()) {
            AutoCloseable part = owned.pop();
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("{} did not stop cleanly: {}", part.getClass().getSimpleName(), Failures.describe(e));
            }
        }
    }
}
