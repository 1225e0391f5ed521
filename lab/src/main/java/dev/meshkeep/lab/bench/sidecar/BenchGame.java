package dev.meshkeep.lab.bench.sidecar;

import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.WorkerLoop;
import dev.meshkeep.space.Pose;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;

/** The Java side of {@code bench sidecar}. An SDK's game does the same, line for line. */
final class BenchGame {
    private static final EntityType<Piece> MOB = Piece.declare(
            EntityType.inWorld("mob", () -> Piece.carrying(0)).pose(mob -> Pose.ORIGIN, (mob, pose) -> {}));
    private static final Duration POLL_BUDGET = Duration.ofMillis(2);
    private static final long REST_NANOS = 100_000;
    private static final long PROBE_EVERY_NANOS = 5_000_000;
    private static final int SAVES_IN_FLIGHT = 4_000;
    private static final int BATCH = 1_000;
    private static final int BATCHES_IN_FLIGHT = 40;

    private final Worker mesh;
    private final List<Piece> mobs = new ArrayList<>();
    private int next;
    private int inFlight;
    private long saved;

    private BenchGame(Worker mesh) {
        this.mesh = mesh;
    }

    /** Takes the client.properties and its id, which is that of its container too. Answers each order with a line of figures. */
    public static void main(String[] arguments) {
        try (Worker mesh = Worker.builder(Path.of(arguments[0]))
                .id(arguments[1])
                .types(MOB)
                .onError((where, thrown) -> {
                    throw new IllegalStateException(where, thrown);
                })
                .join(Rig.PATIENCE)) {
            BenchGame game = new BenchGame(mesh);
            System.out.println("0");
            WorkerLoop.run(
                    mesh, order -> System.out.println(game.obey(order.split(" ", -1))), () -> mesh.poll(POLL_BUDGET));
        }
    }

    private String obey(String[] order) {
        int amount = Integer.parseInt(order[1]);
        long endNanos = System.nanoTime() + amount * 1_000_000L;
        return switch (order[0]) {
            case "spawn" -> spawn(amount);
            case "probe" -> probe(endNanos);
            case "frames" -> frames(endNanos, Integer.parseInt(order[2]));
            case "saveNow" -> flood(endNanos, SAVES_IN_FLIGHT, () -> count(mesh.saveNow(changed(), ""), 1));
            case "dirty" ->
                flood(endNanos, BATCHES_IN_FLIGHT, () -> {
                    for (int i = 0; i < BATCH; i++) mesh.dirty(changed());
                    count(mesh.flush(), BATCH);
                });
            default -> throw new IllegalArgumentException(order[0]);
        };
    }

    private String spawn(int count) {
        while (mesh.container(mesh.id()).filter(Container::isReady).isEmpty()) pollAndRest();
        while (mobs.size() < count) {
            for (int i = 0; i < BATCH; i++) mobs.add(mesh.spawn(MOB, Piece.carrying(mobs.size()), Place.in(mesh.id())));
            count(mesh.flush(), 0);
            while (inFlight > 0) pollAndRest();
        }
        return Integer.toString(mobs.size());
    }

    /** The nanoseconds of single saves, one at a time. */
    private String probe(long endNanos) {
        StringJoiner times = new StringJoiner(" ");
        for (long startNanos; (startNanos = System.nanoTime()) - endNanos < 0; ) {
            long fromNanos = startNanos;
            count(
                    mesh.saveNow(changed(), "").then(stored -> times.add(Long.toString(System.nanoTime() - fromNanos))),
                    0);
            while (inFlight > 0 || System.nanoTime() - fromNanos < PROBE_EVERY_NANOS) pollAndRest();
        }
        return times.toString();
    }

    /** The nanoseconds of each poll, at 60 frames a second. */
    private String frames(long endNanos, int changesPerSecond) {
        StringJoiner times = new StringJoiner(" ");
        Rate changes = new Rate();
        for (Frames frames = new Frames(); System.nanoTime() - endNanos < 0; frames.awaitNext()) {
            changes.run(changesPerSecond, () -> mesh.dirty(changed()));
            long startNanos = System.nanoTime();
            mesh.poll(POLL_BUDGET);
            times.add(Long.toString(System.nanoTime() - startNanos));
        }
        return times.toString();
    }

    /** The acknowledged saves, and the nanoseconds until the last of them. */
    private String flood(long endNanos, int window, Runnable save) {
        long startNanos = System.nanoTime();
        saved = 0;
        while (System.nanoTime() - endNanos < 0) {
            while (inFlight < window) save.run();
            pollAndRest();
        }
        while (inFlight > 0) pollAndRest();
        return saved + " " + (System.nanoTime() - startNanos);
    }

    private void count(Pending<Saved> write, int saves) {
        inFlight++;
        write.then(stored -> {
                    inFlight--;
                    saved += saves;
                })
                .otherwise(why -> {
                    throw why;
                });
    }

    /** In turn, so that no two changes fall into one save. */
    private Piece changed() {
        Piece mob = mobs.get(next++ % mobs.size());
        mob.stamp++;
        return mob;
    }

    private void pollAndRest() {
        mesh.poll(POLL_BUDGET);
        LockSupport.parkNanos(REST_NANOS);
    }
}
