package dev.meshkeep.testkit.internal;

import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.Incoming;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.SendOrder;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One incarnation's connection. The game's calls only queue work for the timeline, which may be on another thread. */
final class MemoryLink implements Link {
    final long incarnation;

    private final Timeline timeline;
    private final Broker broker;
    private final Host host;
    private final MemorySender sender;
    private final Pipe heartbeats;
    private final Pipe replies;
    private final Pipe assignments;
    private final Queue<Incoming> inbox = new ConcurrentLinkedQueue<>();
    private final BiConsumer<String, @Nullable Assignment> reader;
    private final SendOrder order;
    private volatile long contactNanos;
    private @Nullable Heartbeat repeated;
    private boolean severed;

    MemoryLink(MemoryMesh mesh, Host host, long incarnation) {
        this.incarnation = incarnation;
        this.host = host;
        timeline = mesh.timeline();
        broker = mesh.broker();
        contactNanos = timeline.nanoTime();
        order = new SendOrder(mesh.conditions().intentBytes());
        // What was on the wire when the link ended may still land, whatever has become of the host.
        Function<BooleanSupplier, Pipe> pipeWhile = open -> new Pipe(
                timeline, mesh.conditions()::delayNanos, () -> broker.isUp() && (severed || open.getAsBoolean()));
        Supplier<Pipe> pipes = () -> pipeWhile.apply(host::isConnected);
        List<Pipe> lanes = IntStream.range(0, broker.partitions())
                .mapToObj(partition -> pipeWhile.apply(() -> host.reaches(partition)))
                .toList();
        sender = new MemorySender(mesh, lanes, order);
        heartbeats = pipes.get();
        replies = pipes.get();
        assignments = pipes.get();
        reader = (key, value) -> assignments.add(() -> {
            if (severed) return;
            boolean superseded = value != null
                    && !SchemaCatalog.isKey(key)
                    && !value.equals(broker.assignments().get(key));
            if (!superseded || !mesh.conditions().compacts()) inbox.add(new Incoming.Assigned(key, value));
        });
        timeline.submit(() -> {
            broker.readReplies(incarnation, reply -> replies.add(() -> inbox.add(new Incoming.Replied(reply))));
            broker.assignments().forEach(reader);
            broker.readAssignments(reader);
            timeline.every(HEARTBEAT_EVERY.toNanos(), () -> {
                if (!severed && repeated != null && heartbeats.size() == 0 && host.isRunning()) publish(repeated);
                return !severed;
            });
        });
    }

    @Override
    public void send(Batch batch) {
        order.add(batch);
        timeline.submit(sender::pump);
    }

    @Override
    public long unsentBytes() {
        return order.unsentBytes();
    }

    @Override
    public void beat(Heartbeat heartbeat) {
        timeline.submit(() -> {
            repeated = Link.withoutReport(heartbeat);
            if (!severed) publish(heartbeat);
        });
    }

    @Override
    public void polled() {}

    @Override
    public void catchUp() {
        timeline.submit(() -> assignments.add(() -> inbox.add(new Incoming.CaughtUp())));
    }

    @Override
    public long lastContactNanos() {
        return contactNanos;
    }

    @Override
    public String describeSilence() {
        return "the mesh did not admit it in time";
    }

    @Override
    public @Nullable Incoming receive() {
        return inbox.poll();
    }

    @Override
    public void leave(Heartbeat last, Duration patience) {
        timeline.submit(() -> {
            sever();
            if (!host.isCrashed()) publish(last);
        });
    }

    /** Fails as a real link does when it loses a request or a reply. */
    void fail() {
        sever();
        inbox.clear();
        inbox.add(new Incoming.Broken("the link broke"));
    }

    void loseRepliesOnTheirWay() {
        replies.keepFirst(0);
    }

    void sever() {
        if (severed) return;
        severed = true;
        sender.sever();
        heartbeats.keepFirst(0);
        broker.stopReplies(incarnation);
        broker.stopAssignments(reader);
    }

    private void publish(Heartbeat heartbeat) {
        long sentNanos = timeline.nanoTime();
        heartbeats.add(() -> {
            contactNanos = sentNanos;
            broker.beat(heartbeat);
        });
    }
}
