package dev.meshkeep.lab.bench.load;

import dev.meshkeep.client.StoreClient;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A game that owns a whole world of mobs and saves them through the public API. For one thread. */
public final class SavingWorker implements WorkerListener, AutoCloseable {
    /** How the game has its changes saved. */
    public enum Call {
        DIRTY_AND_FLUSH,
        SAVE_NOW
    }

    private static final int MAX_BATCH = 1_000;

    private static final Duration BUDGET = Duration.ofSeconds(1);

    private static final long IDLE_NANOS = 1_000_000;

    private final Traffic traffic;
    private final Picks picks;
    private final Worker mesh;
    private final Map<String, Container> ready = new HashMap<>();
    private final List<Mob> mobs = new ArrayList<>();
    private long firstLeaseNanos;
    private int inFlight;
    private long saves;

    /** The next batch waits for its capture. Changes that were coalesced would make more of the saves whole ones. */
    private @Nullable Mob lastChanged;

    public SavingWorker(MeshConfig config, Traffic traffic) {
        this.traffic = traffic;
        picks = new Picks(traffic, 0, 1);
        mesh = Worker.builder(config).id("bench").types(Mob.TYPE).listener(this).join(Rig.PATIENCE);
    }

    @Override
    public void onContainerGained(Container container) {
        if (firstLeaseNanos == 0) firstLeaseNanos = System.nanoTime();
    }

    @Override
    public void onContainerReady(Container container) {
        ready.put(container.id(), container);
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        mobs.add((Mob) entity);
    }

    @Override
    public void onDeclaredDead() {
        throw new UserError("the benchmark's worker was declared dead; the machine is too busy to measure on");
    }

    /** Waits until every container is ready, and gives the seconds since the first was leased. */
    public double awaitContainers() {
        pollUntil("the containers", () -> ready.size() == traffic.containers());
        return (System.nanoTime() - firstLeaseNanos) / 1e9;
    }

    /** Waits for the containers, and fills them unless their entities came back from the store. */
    public SavingWorker populate() {
        awaitContainers();
        SplittableRandom random = new SplittableRandom(1);
        while (mobs.size() < traffic.entities()) {
            Place place = Place.in(Objects.requireNonNull(ready.get(traffic.containerOf(mobs.size()))));
            mobs.add(mesh.spawn(Mob.TYPE, Mob.random(traffic.stateBytes(), random), place));
            if (mobs.size() % 10_000 == 0 || mobs.size() == traffic.entities()) {
                Pending<Saved> saved = mesh.flush();
                pollUntil("the spawns", saved::isDone);
                saved.result();
            }
        }
        return this;
    }

    /** The sum of the versions of its mobs, as the store has them. */
    public long versionsIn(ServiceProcess service, Rig rig) {
        LongAdder versions = new LongAdder();
        List<String> containers = List.copyOf(ready.keySet());
        CompletableFuture<Void> read = rig.inThread(() -> {
            for (int from = 0; from < containers.size(); from += StoreClient.MAX_IDS) {
                service.store()
                        .inContainers(containers.subList(from, Math.min(containers.size(), from + StoreClient.MAX_IDS)))
                        .forEach(mob -> versions.add(mob.record().getVersion()));
            }
        });
        pollUntil("the stored versions", read::isDone);
        read.join();
        return versions.sum();
    }

    /** How many saves its floods have made. */
    public long saves() {
        return saves;
    }

    /** Saves as fast as the verdicts come. */
    public Meter.Result flood(int maxInFlight, Call call, Duration warmUp, Duration spell, ServiceProcess service) {
        // In parts, so that worker, broker and store can be busy at once.
        int batch = Math.min(MAX_BATCH, maxInFlight / 4);
        Meter meter = new Meter();
        Meter.Result result = meter.measure(warmUp, spell, service, () -> {
            pollUntil(
                    "verdicts",
                    () -> inFlight + batch <= maxInFlight && (lastChanged == null || lastChanged.isCaptured()));
            if (call == Call.SAVE_NOW) saveNow(batch, meter);
            else markAndFlush(batch, meter);
            mesh.poll(BUDGET);
        });
        pollUntil("verdicts", () -> inFlight == 0);
        saves += meter.saves();
        return result;
    }

    private void markAndFlush(int batch, Meter meter) {
        long startNanos = System.nanoTime();
        int before = inFlight;
        picks.draw(batch, (number, poseOnly) -> {
            Mob mob = mobs.get(number);
            if (mob.change(poseOnly)) inFlight++;
            if (poseOnly && traffic.marksPoses()) mesh.dirtyPose(mob);
            else mesh.dirty(mob);
            lastChanged = mob;
        });
        await(mesh.flush(), inFlight - before, startNanos, meter);
    }

    private void saveNow(int batch, Meter meter) {
        long startNanos = System.nanoTime();
        picks.draw(batch, (number, poseOnly) -> {
            Mob mob = mobs.get(number);
            mob.change(poseOnly);
            inFlight++;
            await(mesh.saveNow(mob, ""), 1, startNanos, meter);
        });
    }

    private void await(Pending<Saved> verdict, int count, long startNanos, Meter meter) {
        verdict.then(saved -> {
            inFlight -= count;
            meter.committed(count, startNanos);
        });
    }

    public int size() {
        return mobs.size();
    }

    private void pollUntil(String what, BooleanSupplier done) {
        long startNanos = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - startNanos > Rig.PATIENCE.toNanos())
                throw new UserError("waited in vain for " + what);
            LockSupport.parkNanos(IDLE_NANOS);
            mesh.poll(BUDGET);
        }
    }

    @Override
    public void close() {
        mesh.close();
    }
}
