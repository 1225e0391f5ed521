package dev.meshkeep.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.transport.Retry;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies of entities that a thread of its own keeps up to date, through any outage, until it is closed. Safe on any thread. */
public final class WatchStream<T> implements AutoCloseable {
    private static final String PATH = "/api/watch";
    private static final Retry RECONNECT = Retry.atRandom(Duration.ofMillis(100), Duration.ofSeconds(1));
    private static final ObjectReader JSON = RecordJson.MAPPER
            .reader(DeserializationFeature.USE_LONG_FOR_INTS)
            .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private final ServiceCalls calls;
    private final Class<T> kind;
    private final Differences<T> differences;
    private final Thread thread = new Thread(this::run, "meshkeep-watch");
    private volatile WatchTargets wanted;
    private volatile EventSource events;
    private volatile @Nullable WatchTargets readyFor;
    private volatile boolean open = true;
    private WatchTargets sent;
    private String connection = "";
    private String lastEventId = "";
    private long updates;

    private WatchStream(ServiceCalls calls, Class<T> kind, WatchTargets targets, StreamListener<T> listener) {
        this.calls = calls;
        this.kind = kind;
        differences = new Differences<>(listener);
        wanted = targets;
        sent = targets;
        events = connect(calls, kind, targets, "");
    }

    static <T> WatchStream<T> open(
            ServiceCalls calls, Class<T> kind, WatchTargets targets, StreamListener<T> listener) {
        WatchStream<T> stream = new WatchStream<>(calls, kind, targets, listener);
        stream.thread.setDaemon(true);
        stream.thread.start();
        return stream;
    }

    /** Watches these instead. What is in both stays as it is. Like the next two, it does not wait for the service. */
    public void update(WatchTargets targets) {
        change(present -> targets);
    }

    public void add(WatchTargets more) {
        change(present -> present.plus(more));
    }

    public void remove(WatchTargets fewer) {
        change(present -> present.minus(fewer));
    }

    /** Whether it is connected, and has all that was there at the last change of targets. */
    public boolean isReady() {
        return open && wanted.equals(readyFor);
    }

    public Optional<T> find(String key) {
        return Optional.ofNullable(differences.known().get(key));
    }

    public List<T> all() {
        return List.copyOf(differences.known().values());
    }

    /** A callback that is under way may still end after it. */
    @Override
    public void close() {
        open = false;
        events.close();
    }

    private synchronized void change(UnaryOperator<WatchTargets> change) {
        if (!open) throw new IllegalStateException("the watch has ended");
        wanted = change.apply(wanted);
        events.wake();
    }

    private static EventSource connect(ServiceCalls calls, Class<?> kind, WatchTargets targets, String lastEventId) {
        return calls.stream(kind == Holding.class ? PATH + "/holders" : PATH, targets, lastEventId);
    }

    private void run() {
        try {
            while (open) {
                follow();
                RECONNECT.despite(UnavailableException.class, this::reconnect);
            }
        } catch (RuntimeException e) {
            if (!open) return;
            open = false;
            Differences.LOG.log(Level.ERROR, "A watch has ended", e);
            differences.tell(listener -> listener.onFailed(e));
        } finally {
            close();
        }
    }

    private boolean reconnect() {
        if (!open) return false;
        sent = wanted;
        connection = "";
        updates = 0;
        events = connect(calls, kind, sent, lastEventId);
        return true;
    }

    /** Returns when the connection is lost. */
    private void follow() {
        try (EventSource source = events) {
            while (open) {
                EventSource.Event event = source.next();
                if (event != null && open) take(event);
                if (event == null || event.name().equals("open")) sendChanges();
            }
        } catch (UnavailableException | IOException e) {
            readyFor = null;
            if (open)
                differences.tell(listener ->
                        listener.onInterrupted(new UnavailableException(String.valueOf(e.getMessage()), e)));
        }
    }

    private void take(EventSource.Event event) throws IOException {
        JsonNode data = JSON.readTree(event.data());
        String key = data.path("key").asText();
        switch (event.name()) {
            case "open" -> connection = data.path("connection").asText();
            case "reset" -> {
                readyFor = null;
                differences.reset();
            }
            case "entity", "holder" -> differences.put(key, JSON.treeToValue(data, kind));
            case "gone" -> differences.remove(key, causeOf(data.path("why").asText()));
            case "ready" -> ready(data.path("updates").asLong());
            case "refused" ->
                throw new IllegalArgumentException(data.path("error").asText());
            default -> {} // A later service may say more.
        }
        if (!event.id().isEmpty()) lastEventId = event.id();
    }

    private static StreamListener.Gone causeOf(String name) {
        return Stream.of(StreamListener.Gone.values())
                .filter(cause -> cause.name().equals(name))
                .findFirst()
                .orElse(StreamListener.Gone.UNKNOWN);
    }

    private void ready(long afterUpdates) {
        differences.complete();
        if (afterUpdates != updates) return;
        readyFor = sent;
        if (isReady()) differences.tell(StreamListener::onReady);
    }

    private void sendChanges() {
        WatchTargets next = wanted;
        if (connection.isEmpty() || next.equals(sent)) return;
        readyFor = null;
        Map<String, Object> change =
                Map.of("connection", connection, "add", next.minus(sent), "remove", sent.minus(next));
        try {
            updates = calls.call(PATH + "/update", change, RecordJson.MAPPER::readTree)
                    .path("updates")
                    .asLong();
        } catch (IllegalArgumentException e) {
            // It may have reached another instance. A new connection states all the targets, and its refusal is final.
            throw new UnavailableException(String.valueOf(e.getMessage()), e);
        }
        sent = next;
    }
}
