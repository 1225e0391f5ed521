package dev.meshkeep.client;

import dev.meshkeep.checkpoint.read.UnavailableException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection's server-sent events. It reads no further ahead than a few lines. For one thread, but for {@link #wake}. */
final class EventSource implements Flow.Subscriber<String>, AutoCloseable {
    /** Its id is empty if it has none. */
    record Event(String id, String name, String data) {}

    /** The service writes every second. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private static final int LINES_AHEAD = 16;

    private enum Signal {
        WAKE,
        END
    }

    private final BlockingQueue<Object> arrived = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Map<String, String> fields = new HashMap<>();
    private long silentNanos;

    EventSource(Flow.Publisher<List<ByteBuffer>> body) {
        body.subscribe(HttpResponse.BodySubscribers.fromLineSubscriber(this));
    }

    /** The next event, or null after a {@link #wake}. Throws an {@link UnavailableException} at the end. */
    @Nullable
    Event next() {
        for (Object next; (next = take()) != Signal.WAKE; ) {
            if (!(next instanceof String line)) throw new UnavailableException("the stream broke off");
            int colon = line.indexOf(':');
            if (colon > 0)
                fields.put(line.substring(0, colon), line.substring(colon + 1).strip());
            if (!line.isEmpty() || fields.isEmpty()) continue;
            Event event = new Event(
                    fields.getOrDefault("id", ""), fields.getOrDefault("event", ""), fields.getOrDefault("data", ""));
            fields.clear();
            return event;
        }
        return null;
    }

    /** The first line of a body that is no stream. */
    String firstLine() {
        return take() instanceof String line ? line : "";
    }

    void wake() {
        arrived.add(Signal.WAKE);
    }

    private Object take() {
        try {
            long startNanos = System.nanoTime();
            Object next = arrived.poll(SILENCE.toNanos() - silentNanos, TimeUnit.NANOSECONDS);
            if (next == null)
                throw new UnavailableException("the stream was silent for %d s".formatted(SILENCE.toSeconds()));
            silentNanos = next instanceof String ? 0 : silentNanos + System.nanoTime() - startNanos;
            if (next instanceof String) subscription.join().request(1);
            return next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the wait was interrupted", e);
        }
    }

    @Override
    public void onSubscribe(Flow.Subscription lines) {
        subscription.complete(lines);
        lines.request(LINES_AHEAD);
    }

    @Override
    public void onNext(String line) {
        arrived.add(line);
    }

    @Override
    public void onError(Throwable failure) {
        arrived.add(Signal.END);
    }

    @Override
    public void onComplete() {
        arrived.add(Signal.END);
    }

    @Override
    public void close() {
        var unused = subscription.thenAccept(Flow.Subscription::cancel);
        arrived.add(Signal.END);
    }
}
