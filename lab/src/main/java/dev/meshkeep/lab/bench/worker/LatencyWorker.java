package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.drill.load.Pieces;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.server.errors.UserError;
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
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the two workers of {@code bench latency}: a 60 Hz loop that saves in the background, and times its probes. */
final class LatencyWorker implements WorkerListener {
    private static final EntityType<Piece> PLAYER = Piece.declare(EntityType.byKey("player", () -> Piece.carrying(0)));
    private static final Duration POLL_BUDGET = Duration.ofMillis(4);
    private static final Duration HURRY_LAG = Duration.ofMillis(2);
    private static final List<Probe> PROBES = List.of(Probe.values());
    private static final int PLAYERS = 20;

    private final Worker mesh;
    private final Workload workload;
    private final int savesPerSecond;
    private final Pieces pieces = new Pieces();
    private final Map<String, Runnable> incoming = new ConcurrentHashMap<>();
    private final Queue<String> loggedOut = new ArrayDeque<>();
    private final Queue<String> heldByPeer = new ConcurrentLinkedQueue<>();
    private final Rate background = new Rate();

    private LatencyWorker peer = this;
    private int next;
    private volatile int held;
    private volatile @Nullable Timings phase;
    private volatile boolean hurried;
    private volatile boolean stopping;

    LatencyWorker(Path clientProperties, String id, Workload workload, int savesPerSecond) {
        this.workload = workload;
        this.savesPerSecond = savesPerSecond;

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

    void play(Timings timings) {
        phase = timings;
    }

    /** Probes as fast as they are answered, so that the JVMs compile in a minute what would take them a quarter of an hour. */
    void hurry(boolean on) {
        hurried = on;
    }

    void stop() {
        stopping = true;
    }

    void run() {
        for (Frames frames = new Frames(); !stopping; ) {
            Timings timings = phase;
            if (timings != null && pieces.size() > 1) load(timings);
            mesh.poll(POLL_BUDGET);
            held = pieces.size();
            if (timings != null && timings.pollsBetweenFrames) {
                frames.awaitNext(() -> betweenFrames(timings));
            } else {
                frames.awaitNext();
            }
        }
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
        Runnable stopClock = incoming.remove(how.key());
        if (stopClock != null) stopClock.run();
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        if (isPiece(why.key())) pieces.remove((Piece) entity);
    }

    @Override
    public void onDeclaredDead() {
        throw new UserError(mesh.id() + " was declared dead; is the machine overloaded?");
    }

    private void load(Timings timings) {
        // In turn and not at random, so that no two changes fall into one save.
        background.run(savesPerSecond, () -> {
            next = (next + 1) % pieces.size();
            mesh.dirty(changed(pieces.all().get(next)));
            timings.countSave();
        });
        // In frames of their own choosing, or they would all wait for each other.
        for (Probe probe : PROBES) {
            if (ThreadLocalRandom.current().nextInt(Frames.PER_SECOND) < Probe.PER_SECOND) begin(probe, timings);
        }
    }

    private void betweenFrames(Timings timings) {
        if (hurried && mesh.health().verdictLag().compareTo(HURRY_LAG) < 0)
            begin(PROBES.get(ThreadLocalRandom.current().nextInt(PROBES.size())), timings);
        mesh.poll(POLL_BUDGET);
    }

    private void begin(Probe probe, Timings timings) {
        switch (probe) {
            case SAVE_NOW -> time(timings.begin(probe), mesh.saveNow(changed(pieces.any()), ""));
            case TOGETHER -> {
                List<Piece> both = List.of(pieces.any(), pieces.any());
                time(
                        timings.begin(probe),
                        mesh.together("trade", both, together -> both.forEach(LatencyWorker::changed)));
            }
            case CLAIM ->
                logIn(
                        probe,
                        timings,
                        loggedOut,
                        (key, player) -> mesh.release(player)
                                .then(saved -> loggedOut.add(key))
                                .otherwise(this::fail));
            case TAKEOVER -> logIn(probe, timings, heldByPeer, (key, player) -> peer.heldByPeer.add(key));
            case HANDOVER -> handOver(timings);
        }
    }

    private void logIn(Probe probe, Timings timings, Queue<String> keys, BiConsumer<String, Piece> after) {
        String key = keys.poll();
        if (key == null) return;
        time(timings.begin(probe), mesh.claim(PLAYER, key, () -> Piece.carrying(0)))
                .then(player -> after.accept(key, player));
    }

    /** The clock starts at the move, and so a little before the freeze, which is in the poll that follows at once. */
    private void handOver(Timings timings) {
        List<String> elsewhere = IntStream.range(0, workload.containers())
                .mapToObj(Workload::containerId)
                .filter(id -> mesh.container(id).isEmpty())
                .toList();
        Piece piece = pieces.any();
        if (elsewhere.isEmpty() || peer.incoming.containsKey(mesh.keyOf(piece))) return;
        peer.incoming.put(mesh.keyOf(piece), timings.begin(Probe.HANDOVER));
        mesh.move(piece, Place.in(elsewhere.get(ThreadLocalRandom.current().nextInt(elsewhere.size()))));
    }

    private <T> Pending<T> time(Runnable stopClock, Pending<T> call) {
        return call.then(result -> stopClock.run()).otherwise(this::fail);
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
