package dev.meshkeep.server.watch;

import static dev.meshkeep.schemas.watch.Views.ENTRY_BYTES;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.WatchTargets;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.watch.Views;
import dev.meshkeep.server.http.HttpError;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An instance's streams, which share one set of copies, and the limits on them. Safe on any thread. */
public final class Streams implements AutoCloseable {
    /** How often {@link #tidy} is to be called. */
    public static final Duration TIDY_EVERY = Duration.ofSeconds(1);

    /** Each has one of the server's threads. */
    static final int MAX_CONNECTIONS = 64;

    private static final int MAX_STREAMS = 2 * MAX_CONNECTIONS;
    private static final int MAX_TARGETS = 4 * WatchTargets.MAX;
    private static final Duration RESUMABLE_FOR = Duration.ofSeconds(60);
    private static final int TIDIES_PER_PROBE = 10;
    private static final Pattern EVENT_ID = Pattern.compile("([0-9a-f-]{36})\\.(\\d{1,18})\\.(\\d{1,18})");

    /** One reader's turn at a stream. */
    record Connection(String id, String streamId, Backlog backlog) {
        String eventId(Backlog.Position at) {
            return streamId + "." + at.number() + "." + at.resetAt();
        }
    }

    private static final class Open {
        final String id = UUID.randomUUID().toString();
        final boolean holdersOnly;
        final Backlog backlog;
        final Views.View view;
        WatchTargets targets = WatchTargets.NONE;
        int targetCount;
        String connection = "";
        long leftNanos;

        Open(Views views, boolean holdersOnly) {
            this.holdersOnly = holdersOnly;
            backlog = new Backlog(holdersOnly);
            view = views.open(backlog);
        }
    }

    private final MeshConfig config;
    private final long maxBytes;
    private final Map<String, Open> streams = new ConcurrentHashMap<>();
    private @Nullable Subscriber subscriber;
    private boolean closed;
    private long tidies;

    /** It connects at the first stream. */
    public Streams(MeshConfig config, long maxBytes) {
        this.config = config;
        this.maxBytes = maxBytes;
    }

    /** Goes on with the stream that an event came from if it is here, and otherwise begins one. */
    synchronized Connection connect(WatchTargets targets, boolean holdersOnly, String lastEventId) {
        Matcher last = EVENT_ID.matcher(lastEventId);
        if (!lastEventId.isEmpty() && !last.matches())
            throw new IllegalArgumentException("Last-Event-ID is not the id of an event of a watch");
        Views views = views();
        Open known = lastEventId.isEmpty() ? null : streams.get(last.group(1));
        boolean resumes = known != null && known.holdersOnly == holdersOnly;
        Open stream = known != null && resumes ? known : new Open(views, holdersOnly);
        Set<String> names = namesOf(targets);
        makeRoom(stream, names.size());
        streams.put(stream.id, stream);
        stream.connection = UUID.randomUUID().toString();
        stream.backlog.attach(
                stream.connection,
                resumes ? new Backlog.Position(Long.parseLong(last.group(2)), Long.parseLong(last.group(3))) : null);
        retarget(stream, targets, names);
        return new Connection(stream.connection, stream.id, stream.backlog);
    }

    /** Gives the number of updates that the connection has had. */
    synchronized long update(String connection, WatchTargets add, WatchTargets remove) {
        Open stream = streams.values().stream()
                .filter(open -> !connection.isEmpty() && open.connection.equals(connection))
                .findAny()
                .orElseThrow(() -> new HttpError(
                        HttpStatus.NOT_FOUND,
                        "this instance has no such connection; connect again, with all the targets"));
        WatchTargets targets = stream.targets.minus(remove).plus(add);
        Set<String> names = namesOf(targets);
        makeRoom(stream, names.size());
        long updates = stream.backlog.countUpdate();
        retarget(stream, targets, names);
        return updates;
    }

    synchronized void disconnect(Connection connection) {
        Open stream = streams.get(connection.streamId());
        if (stream == null || !stream.connection.equals(connection.id())) return;
        stream.connection = "";
        stream.leftNanos = System.nanoTime();
    }

    /** Ends the streams that nobody has resumed, and all of them if they may have missed something. */
    public void tidy() {
        Subscriber broken = null;
        synchronized (this) {
            if (subscriber == null) return;
            if (subscriber.isBroken()) {
                broken = detach();
            } else {
                abandoned(null).stream()
                        .filter(stream -> System.nanoTime() - stream.leftNanos > RESUMABLE_FOR.toNanos())
                        .forEach(stream -> end(stream, null));
                if (++tidies % TIDIES_PER_PROBE == 0 && !streams.isEmpty()) subscriber.probe();
                subscriber.views.sendRequests();
            }
        }
        // Outside the lock, for which its thread may be waiting.
        if (broken != null) broken.close();
    }

    public int count() {
        return streams.size();
    }

    /** About what the copies and the streams' entries take of the heap. */
    public synchronized long bytes() {
        long entries = 0;
        for (Open stream : streams.values()) entries += stream.backlog.size();
        return subscriber == null ? 0 : subscriber.views.bytes() + ENTRY_BYTES * entries;
    }

    @Override
    public void close() {
        Subscriber last;
        synchronized (this) {
            closed = true;
            last = detach();
        }
        if (last != null) last.close();
    }

    private @Nullable Subscriber detach() {
        streams.values().forEach(stream -> stream.backlog.end(null));
        streams.clear();
        Subscriber last = subscriber;
        subscriber = null;
        return last;
    }

    private Views views() {
        if (closed || (subscriber != null && subscriber.isBroken()))
            throw new UnavailableException("the watches are starting over");
        if (subscriber == null) subscriber = new Subscriber(config, this::accept, () -> !streams.isEmpty());
        return subscriber.views;
    }

    private synchronized void accept(Subscriber from, Reply reply) {
        if (from.equals(subscriber) && from.views.accept(reply)) settle(from.views);
    }

    private void retarget(Open stream, WatchTargets targets, Set<String> names) {
        stream.targets = targets;
        stream.targetCount = names.size();
        stream.view.update(names);
        settle(Objects.requireNonNull(subscriber).views);
    }

    private void settle(Views views) {
        while (!streams.isEmpty() && bytes() > maxBytes) {
            Open victim = abandoned(null).stream().findFirst().orElseGet(this::largest);
            end(
                    victim,
                    new Backlog.Refused(
                            "the watched entities take over %d bytes (watch.memory), and this stream has the most; watch less"
                                    .formatted(maxBytes)));
        }
        views.sendRequests();
    }

    private Open largest() {
        return streams.values().stream()
                .map(stream -> Map.entry(stream, stream.view.bytes() + (long) ENTRY_BYTES * stream.backlog.size()))
                .max(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
    }

    private void makeRoom(Open stream, int targets) {
        IntSupplier total = () -> targets
                - stream.targetCount
                + streams.values().stream().mapToInt(open -> open.targetCount).sum();
        for (Open idle : abandoned(stream)) {
            if (streams.size() >= MAX_STREAMS || total.getAsInt() > MAX_TARGETS) end(idle, null);
        }
        if (total.getAsInt() > MAX_TARGETS)
            throw new UnavailableException("this instance's streams may have %d targets in all".formatted(MAX_TARGETS));
    }

    /** The streams without a reader, longest first. */
    private List<Open> abandoned(@Nullable Open except) {
        return streams.values().stream()
                .filter(stream -> stream.connection.isEmpty() && !stream.equals(except))
                .sorted(Comparator.comparingLong(stream -> stream.leftNanos))
                .toList();
    }

    private void end(Open stream, Backlog.@Nullable Refused why) {
        streams.remove(stream.id);
        // First, so that its reader is not told of departures that never were.
        stream.backlog.end(why);
        stream.view.update(Set.of());
    }

    private static Set<String> namesOf(WatchTargets targets) {
        Set<String> names = new HashSet<>();
        targets.containers().forEach(id -> names.add(Places.container(id)));
        targets.carriers().forEach(key -> names.add(Places.carrier(key)));
        targets.keys().forEach(key -> names.add(Places.entity(key)));
        return names;
    }
}
