package dev.meshkeep.ops.bench.cache;

import dev.meshkeep.ops.rig.Rig;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A real worker that lives through the fill, and has one instance leased, restored and retired again and again. */
final class Resident implements AutoCloseable {
    static final int ENTITIES = 200;

    private static final Area ROOM = Area.instance("bench", "room", new Vec3(64, 64, 64));
    private static final EntityType<int[]> CRATE = EntityType.<int[]>inWorld("crate", () -> new int[1])
            .field("ammo", Codecs.INT, crate -> crate[0], (crate, ammo) -> crate[0] = ammo)
            .build();

    private final ExecutorService game = Executors.newSingleThreadExecutor();
    private final Worker worker;
    private int here;
    private boolean ready;

    Resident(Path clientProperties) {
        worker = Worker.builder(clientProperties)
                .id("resident")
                .types(CRATE)
                .listener(new WorkerListener() {
                    @Override
                    public void onArrive(Object entity, Arrival how) {
                        here++;
                    }

                    @Override
                    public void onLeave(Object entity, Departure why) {
                        here--;
                    }

                    @Override
                    public void onContainerReady(Container container) {
                        ready = true;
                    }
                })
                .join(Rig.PATIENCE);
        CompletableFuture.runAsync(() -> visit(this::seed), game).join();
    }

    /** From asking for the instance until it is ready: a heartbeat, the lease, the claim and every entity. */
    double restoreMillis() {
        return CompletableFuture.supplyAsync(() -> visit(this::checkRestored), game).join();
    }

    long deaths() {
        return worker.stats().deaths();
    }

    private double visit(Runnable whileReady) {
        long startNanos = System.nanoTime();
        ready = false;
        double millis;
        try (Interest unused = worker.request(List.of(ROOM))) {
            pollUntil(() -> ready);
            millis = (System.nanoTime() - startNanos) / 1e6;
            whileReady.run();
        }
        pollUntil(() -> here == 0 && worker.containers().isEmpty());
        return millis;
    }

    private void seed() {
        Pending<Boolean> seeded = worker.container(ROOM.id()).orElseThrow().seedOnce("crates", seeder -> {
            for (int i = 0; i < ENTITIES; i++) seeder.spawn(CRATE, new int[] {i});
        });
        pollUntil(seeded::isDone);
        here = ENTITIES;
    }

    private void checkRestored() {
        if (here != ENTITIES) {
            throw new IllegalStateException("%d of %d entities were restored".formatted(here, ENTITIES));
        }
    }

    private void pollUntil(BooleanSupplier condition) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNanos > Rig.PATIENCE.toNanos()) {
                throw new IllegalStateException("the worker's instance was not restored or retired in time");
            }
            LockSupport.parkNanos(2_000_000);
            worker.poll(Duration.ofMillis(2));
        }
    }

    @Override
    public void close() {
        CompletableFuture.runAsync(worker::close, game).whenComplete((done, failure) -> game.shutdown()).join();
    }
}
