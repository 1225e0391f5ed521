package dev.meshkeep.ops.bench.load;

import dev.meshkeep.ops.cli.UserError;
import dev.meshkeep.ops.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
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
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A game that owns a whole world of mobs and saves them through the public API. For one thread. */
public final class Herd implements WorkerListener, AutoCloseable {
    private static final Duration BUDGET = Duration.ofSeconds(1);
    private static final long IDLE_NANOS = 1_000_000;

    private final Traffic traffic;
    private final Picks picks;
    private final Worker mesh;
    private final Map<String, Container> ready = new HashMap<>();
    private final List<Mob> mobs = new ArrayList<>();
    private int inFlight;

    public Herd(MeshConfig config, String id, Traffic traffic) {
        this.traffic = traffic;
        picks = new Picks(traffic, 0, 1);
        mesh = Worker.builder(config).id(id).types(Mob.TYPE).listener(this).join(Rig.PATIENCE);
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

    /** Waits for the containers, and fills them unless their entities came back from the store. */
    public Herd populate() {
        pollUntil("the containers", () -> ready.size() == traffic.containers());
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

    /** Changes a batch of mobs, and has the meter count them once the topology has committed them. */
    public void save(int wanted, Meter meter) {
        long startNanos = System.nanoTime();
        int before = inFlight;
        picks.draw(wanted, (number, poseOnly) -> {
            Mob mob = mobs.get(number);
            if (mob.change(poseOnly)) inFlight++;
            mesh.dirty(mob);
        });
        int count = inFlight - before;
        mesh.flush().then(saved -> {
            inFlight -= count;
            meter.committed(count, startNanos);
        });
        mesh.poll(BUDGET);
    }

    /** Waits until at most so many saves have no verdict. */
    public void awaitInFlight(int most) {
        pollUntil("verdicts", () -> inFlight <= most);
    }

    public int size() {
        return mobs.size();
    }

    public void pollUntil(String what, BooleanSupplier done) {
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
