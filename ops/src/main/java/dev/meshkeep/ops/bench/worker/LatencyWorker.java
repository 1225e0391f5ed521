package dev.meshkeep.ops.bench.worker;

import dev.meshkeep.ops.cli.UserError;
import dev.meshkeep.ops.drill.load.Piece;
import dev.meshkeep.ops.drill.load.Pieces;
import dev.meshkeep.ops.drill.load.Workload;
import dev.meshkeep.ops.rig.Frames;
import dev.meshkeep.ops.rig.Rate;
import dev.meshkeep.ops.rig.Samples;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One of the two workers of {@code bench latency}: a 60 Hz loop that saves in the background, and times its probes. */
final class LatencyWorker implements WorkerListener {
    /** What is timed. */
    enum Probe {
        SAVE_NOW("saveNow"),
        HANDOVER("handover"),
        TOGETHER("together"),
        /** A login of a player that nobody holds. */
        CLAIM("claim"),
        /** A login of a player that the other worker holds. */
        TAKEOVER("takeover");

        final String label;

        Probe(String label) {
            this.label = label;
        }
    }

    private static final EntityType<Piece> PLAYER = Piece.declare(EntityType.byKey("player", () -> Piece.carrying(0)));
    private static final Duration POLL_BUDGET = Duration.ofMillis(4);
    private static final int PLAYERS = 20;

    private final Worker mesh;
    private final Workload workload;
    private final int savesPerSecond;
    private final Pieces pieces = new Pieces();
    private final Map<Probe, Samples> times = new EnumMap<>(Probe.class);
    private final Map<String, Long> incomingSinceNanos = new ConcurrentHashMap<>();
    private final Queue<String> loggedOut = new ArrayDeque<>();
    private final Queue<String> heldByPeer = new ConcurrentLinkedQueue<>();
    private final Rate background = new Rate();
    private final Map<Probe, Rate> rates = new EnumMap<>(Probe.class);
    private LatencyWorker peer = this;
    private int next;
    private long saves;
    private final AtomicInteger unanswered = new AtomicInteger();
    private volatile int held;
    private volatile boolean playing;
    private volatile boolean measuring;
    private volatile boolean stopping;

    LatencyWorker(Path clientProperties, String id, Workload workload, int savesPerSecond) {
        this.workload = workload;
        this.savesPerSecond = savesPerSecond;
        for (Probe probe : Probe.values()) times.put(probe, new Samples());
        for (int i = 0; i < PLAYERS; i++) {
            loggedOut.add(id + ":returning" + i);
            heldByPeer.add(id + ":hopping" + i);
        }
        mesh = Worker.builder(clientProperties)
                .id(id)
                .types(Piece.TYPE, PLAYER)
                .listener(this)
                .start();
    }

    void pairWith(LatencyWorker other) {
        peer = other;
    }

    int held() {
        return held;
    }

    void play() {
        playing = true;
    }

    /** Probes that begin from now on count, whenever they end. */
    void measure(boolean on) {
        measuring = on;
    }

    boolean isAnswered() {
        return unanswered.get() == 0 && incomingSinceNanos.isEmpty();
    }

    void stop() {
        stopping = true;
    }

    /** Once {@link #run} has returned. */
    Samples times(Probe probe) {
        return Objects.requireNonNull(times.get(probe));
    }

    /** The background changes that were made while measuring, each of another entity than the last second's. */
    long saves() {
        return saves;
    }

    void run() {
        for (Frames frames = new Frames(); !stopping; frames.awaitNext()) {
            if (playing && pieces.size() > 1) load();
            mesh.poll(POLL_BUDGET);
            held = pieces.size();
        }
        if (mesh.stats().deaths() > 0)
            throw new UserError(mesh.id() + " was declared dead; is the machine overloaded?");
        mesh.shutdown(Duration.ZERO);
    }

    @Override
    public void onContainerReady(Container container) {
        workload.seed(container, pieces::add);
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (!isPiece(how.key())) return;
        pieces.add((Piece) entity);
        Long sinceNanos = incomingSinceNanos.remove(how.key());
        if (sinceNanos != null) times(Probe.HANDOVER).add(System.nanoTime() - sinceNanos);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        if (isPiece(why.key())) pieces.remove((Piece) entity);
    }

    private void load() {
        // In turn and not at random, so that no two changes fall into one save.
        background.run(savesPerSecond, () -> {
            next = (next + 1) % pieces.size();
            mesh.dirty(changed(pieces.all().get(next)));
            if (measuring) saves++;
        });
        every(Probe.SAVE_NOW, 20, () -> time(Probe.SAVE_NOW, () -> mesh.saveNow(changed(pieces.any()), "")));
        every(Probe.TOGETHER, 3, () -> {
            List<Piece> both = List.of(pieces.any(), pieces.any());
            time(Probe.TOGETHER, () -> mesh.together("trade", both, together -> both.forEach(LatencyWorker::changed)));
        });
        every(
                Probe.CLAIM, 3,
                () -> logIn(
                        Probe.CLAIM,
                        loggedOut,
                        (key, player) -> mesh.release(player).then(saved -> loggedOut.add(key)).otherwise(this::fail)));
        every(Probe.TAKEOVER, 3, () -> logIn(Probe.TAKEOVER, heldByPeer, (key, player) -> peer.heldByPeer.add(key)));
        every(Probe.HANDOVER, 10, this::handOver);
    }

    private void every(Probe probe, int perSecond, Runnable action) {
        rates.computeIfAbsent(probe, unused -> new Rate()).run(perSecond, action);
    }

    private void logIn(Probe probe, Queue<String> keys, BiConsumer<String, Piece> after) {
        String key = keys.poll();
        if (key != null)
            time(probe, () -> mesh.claim(PLAYER, key, () -> Piece.carrying(0)))
                    .then(player -> after.accept(key, player));
    }

    /** The clock starts at the move, and so a little before the freeze, which is in the poll that follows at once. */
    private void handOver() {
        List<String> elsewhere = IntStream.range(0, workload.containers())
                .mapToObj(Workload::containerId)
                .filter(id -> mesh.container(id).isEmpty())
                .toList();
        if (elsewhere.isEmpty()) return;
        Piece piece = pieces.any();
        if (measuring) peer.incomingSinceNanos.put(mesh.keyOf(piece), System.nanoTime());
        mesh.move(piece, Place.in(elsewhere.get(ThreadLocalRandom.current().nextInt(elsewhere.size()))));
    }

    private <T> Pending<T> time(Probe probe, Supplier<Pending<T>> call) {
        boolean counts = measuring;
        if (counts) unanswered.incrementAndGet();
        long startNanos = System.nanoTime();
        return call.get()
                .then(result -> {
                    if (!counts) return;
                    times(probe).add(System.nanoTime() - startNanos);
                    unanswered.decrementAndGet();
                })
                .otherwise(this::fail);
}

private void fail(MeshException failure) {
if (!stopping) throw failure;
}

    private static Piece changed(Piece piece) {
        piece.stamp++;
        return piece;
    }

    private static boolean isPiece(String key) {
        return key.startsWith(Piece.TYPE.name());
    }
}
