package dev.meshkeep.worker.internal.log;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.IntentsDone;
import dev.meshkeep.schemas.event.Ping;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.SightingsRead;
import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers an incarnation's requests, hands them to the link in order, and follows them until they are judged. */
public final class Outbox {
    private static final int ITEMS_PER_BATCH = 512;
    private static final int REQUEST_BYTES = 256;
    private static final int BOOKKEEPING_BYTES = 256;

    /** While the store is away, later batches share one mark, so following them takes no more memory. */
    private static final int MAX_MARKS = 1_024;

    /** The requests to one partition that one ack will cover. */
    private static final class Mark {
        final long addedNanos;
        final List<Runnable> waiters = new ArrayList<>();
        final List<String> departedKeys = new ArrayList<>();
        long oldestChangeNanos;
        long sequence;

        Mark(long nowNanos) {
            addedNanos = nowNanos;
            oldestChangeNanos = nowNanos;
        }
    }

    private static final class Lane {
        final Deque<Mark> marks = new ArrayDeque<>();
        long acknowledged;

        /** Its last request in the open batch. */
        @Nullable
        Request last;
    }

    private final Link link;
    private final MessageGuards guards;
    private final Network clock;
    private final List<Lane> lanes;
    private final List<Lane> touched = new ArrayList<>();
    private List<Batch.Item> items = new ArrayList<>();

    private final long sender;
    private long sequence;
    private long lastAtomicSequence;
    private long openBytes;
    private long bookkeepingBytes;
    private boolean atomic;

    private boolean awaited;

    public Outbox(Link link, Network clock, long sender, int partitions) {
        this.link = link;
        this.guards = new MessageGuards(
                link, item -> isConfirmed(item.partition(), item.request().getSequence()));
        this.clock = clock;
        this.sender = sender;
        this.lanes = Stream.generate(Lane::new).limit(partitions).toList();
    }

    public int partitions() {
        return lanes.size();
    }

    public int partitionOf(String key) {
        return Topics.partitionOf(key, lanes.size());
    }

    public long nextSequence() {
        return sequence + 1;
    }

    /** Adds a request without a state, and returns its sequence number. */
    public long add(String key, Object body) {
        return add(key, partitionOf(key), body, 0);
    }

    public long addTo(int partition, Object body) {
        return add(Topics.PARTITION_KEY, partition, body, 0);
    }

    public long add(String key, int partition, Object body, int stateBytes) {
        Request request = new Request(sender, ++sequence, false, false, body);
        Lane lane = lanes.get(partition);
        if (lane.last == null) {
            touched.add(lane);
            if (lane.marks.size() < MAX_MARKS) lane.marks.add(new Mark(clock.nanoTime()));
        }
        awaited |= !(body instanceof Save
                || body instanceof IntentsDone
                || body instanceof Ping
                || body instanceof SightingsRead);
        lane.last = request;
        lane.marks.getLast().sequence = sequence;
        items.add(new Batch.Item(key, partition, request));
        openBytes += REQUEST_BYTES + stateBytes;
        return sequence;
    }

    /** Asks every partition for a reply. */
    void ping() {
        for (int partition = 0; partition < lanes.size(); partition++) {
            if (guards.heldBytes() == 0) {
                addTo(partition, new Ping());
                continue;
            }
            // What is held may wait for an ack that was lost. This goes past it, and so repeats a number that is
            // acknowledged.
            Request again = new Request(sender, lanes.get(partition).acknowledged, true, false, new Ping());
            List<Batch.Item> only = List.of(new Batch.Item(Topics.PARTITION_KEY, partition, again));
            link.send(new Batch(only, false, home(), List.of(), false, REQUEST_BYTES));
        }
    }

    /** Adds the last write of an entity that leaves the roster, so that a shutdown can still name it. */
    public void addLast(String key, Object body, int stateBytes) {
        guards.leaves(key);
        int partition = partitionOf(key);
        add(key, partition, body, stateBytes);
        lanes.get(partition).marks.getLast().departedKeys.add(key);
        bookkeepingBytes += BOOKKEEPING_BYTES;
    }

    /** The request that was just added to a partition carries a change of this age. */
    public void changedAt(int partition, long nanos) {
        Mark mark = lanes.get(partition).marks.getLast();
        if (nanos - mark.oldestChangeNanos < 0) mark.oldestChangeNanos = nanos;
    }

    /** What was added since the last send, and what is added until the next, is applied whole or not at all. */
    public void makeAtomic() {
        atomic = true;
    }

    /** Whether a save that is added now has to stand alone. */
    public boolean isAtomic() {
        return atomic;
    }

    int home() {
        return AtomicParts.homeOf(sender, lanes.size());
    }

    long lastAtomicSequence() {
        return lastAtomicSequence;
    }

    /** A sequence number up to which every request is acknowledged. */
    long acknowledgedThrough() {
        long through = sequence;
        for (Lane lane : lanes) {
            if (!lane.marks.isEmpty()) through = Math.min(through, lane.acknowledged);
        }
        return through;
    }

    /** Call only between two operations: a batch is what an atomic write must fit in. */
    public void sendIfLarge() {
        if (items.size() >= ITEMS_PER_BATCH) send();
    }

    /** Sends what somebody waits for ahead of the routine saves that are about to be added. */
    public void sendIfAwaited() {
        if (awaited || atomic) send();
    }

    public void send() {
        if (!items.isEmpty()) {
            for (Lane lane : touched) {
                Objects.requireNonNull(lane.last).setWantsAck(true);
                lane.last = null;
            }
            if (atomic) lastAtomicSequence = sequence;
            List<Batch.Item> receipts = atomic ? guards.takeReceipts() : List.of();
            guards.send(new Batch(items, atomic, home(), receipts, atomic || awaited, openBytes));
            items = new ArrayList<>();
            touched.clear();
            openBytes = 0;
        }
        atomic = false;

        awaited = false;
    }

    /** Sends the open batch, and runs an action once it is judged. */
    public void sendThen(Runnable action) {
        await(touched, action);
        send();
    }

    /** Runs an action once every request so far is judged. */
    public void afterEverything(Runnable action) {
        await(lanes.stream().filter(lane -> !lane.marks.isEmpty()).toList(), action);
        send();
    }

    public void acknowledge(int partition, long through) {
        Lane lane = lanes.get(partition);
        lane.acknowledged = Math.max(lane.acknowledged, through);
        guards.acknowledged();
        while (!lane.marks.isEmpty() && lane.marks.getFirst().sequence <= through) {
            Mark mark = lane.marks.removeFirst();
            bookkeepingBytes -= (long) BOOKKEEPING_BYTES * (mark.waiters.size() + mark.departedKeys.size());
            mark.waiters.forEach(Runnable::run);
        }
    }

    public boolean isConfirmed(int partition, long request) {
        return request <= lanes.get(partition).acknowledged;
    }

    public boolean isIdle() {
        return lanes.stream().allMatch(lane -> lane.marks.isEmpty());
    }

    public Stream<String> unconfirmedDepartures() {
        return lanes.stream().flatMap(lane -> lane.marks.stream()).flatMap(mark -> mark.departedKeys.stream());
    }

    public long backlogBytes() {
        return link.unsentBytes() + guards.heldBytes() + openBytes + bookkeepingBytes;
    }

    public long verdictLagNanos(long nowNanos) {
        long lag = 0;
        for (Lane lane : lanes) {
            if (!lane.marks.isEmpty()) lag = Math.max(lag, nowNanos - lane.marks.getFirst().addedNanos);
        }
        return lag;
    }

    public long oldestChangeAgeNanos(long nowNanos) {
        return lanes.stream()
                .flatMap(lane -> lane.marks.stream())
                .mapToLong(mark -> nowNanos - mark.oldestChangeNanos)
                .reduce(0, Math::max);
    }

    private void await(List<Lane> unjudged, Runnable action) {
        awaited = true;
        if (unjudged.isEmpty()) action.run();
        int[] left = {unjudged.size()};
        for (Lane lane : unjudged) {
            bookkeepingBytes += BOOKKEEPING_BYTES;
            lane.marks.getLast().waiters.add(() -> {
                if (--left[0] == 0) action.run();
            });
        }
    }
}
