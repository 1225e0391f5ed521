package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A real worker that lives through the fill, and has one room after another leased, restored and retired. */
final class Resident implements AutoCloseable {
    static final int ENTITIES = 200;

    /** Enough that a room has retired by the time that its turn comes again. */
    private static final int ROOMS = 12;

    private static final EntityType<Crate> CRATE = EntityType.inWorld("crate", Crate::new)
            .field("room", Codecs.INT, crate -> crate.room, (crate, room) -> crate.room = room)
            .build();

    private static final class Crate {
        int room;
    }

    private final ExecutorService game = Executors.newSingleThreadExecutor();
    private final int[] cratesIn = new int[ROOMS];
    private final Worker worker;
    private int visits;
    private boolean ready;

    Resident(Path clientProperties) {
        worker = Worker.builder(clientProperties)
                .id("resident")
                .types(CRATE)
                .listener(new Counting())
                .join(Rig.PATIENCE);
        for (int room = 0; room < ROOMS; room++) restoreMillis();
    }

    /** From asking for a room until it is ready: a heartbeat, the lease, the claim and every entity. */
    double restoreMillis() {
        return CompletableFuture.supplyAsync(this::visit, game).join();
    }

    long deaths() {
        return worker.stats().deaths();
    }

    private double visit() {
        int room = visits % ROOMS;
        Area area = Area.instance("bench/" + room, "room", new Vec3(64, 64, 64));
        pollUntil(() -> cratesIn[room] == 0 && worker.container(area.id()).isEmpty());
        long startNanos = System.nanoTime();
        ready = false;
        try (Interest unused = worker.request(List.of(area))) {
            pollUntil(() -> ready);
            double millis = (System.nanoTime() - startNanos) / 1e6;
            if (visits++ < ROOMS) seed(worker.container(area.id()).orElseThrow(), room);
            if (cratesIn[room] != ENTITIES) {
                throw new IllegalStateException("%d of %d entities were restored".formatted(cratesIn[room], ENTITIES));
            }
            return millis;
        }
    }

    private void seed(Container container, int room) {
        Pending<Boolean> seeded = container.seedOnce("crates", seeder -> {
            for (; cratesIn[room] < ENTITIES; cratesIn[room]++) {
                Crate crate = new Crate();
                crate.room = room;
                seeder.spawn(CRATE, crate);
            }
        });
        pollUntil(seeded::isDone);
    }

    private void pollUntil(BooleanSupplier condition) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNanos > Rig.PATIENCE.toNanos()) {
                throw new IllegalStateException("a room was not restored or retired in time");
            }
            LockSupport.parkNanos(2_000_000);
            worker.poll(Duration.ofMillis(2));
        }
    }

    @Override
    public void close() {
        CompletableFuture<Void> closed = CompletableFuture.runAsync(worker::close, game);
        game.shutdown();
        closed.join();
    }

    private final class Counting implements WorkerListener {
        @Override
        public void onArrive(Object entity, Arrival how) {
            cratesIn[((Crate) entity).room]++;
        }

        @Override
        public void onLeave(Object entity, Departure why) {
            cratesIn[((Crate) entity).room]--;
        }

        @Override
        public void onContainerReady(Container container) {
            ready = true;
        }
    }
}
