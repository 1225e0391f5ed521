package dev.meshkeep.lab.bench.soak;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Mob;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** One worker of many, which saves random mobs of those that it holds. */
final class SoakWorker implements WorkerListener {
    private static final Duration BUDGET = Duration.ofMillis(20);

    final Worker mesh;
    private final SplittableRandom random;
    private final List<Mob> mobs = new ArrayList<>();

    SoakWorker(MeshConfig config, int number) {
        random = new SplittableRandom(number);
        mesh = Worker.builder(config)
                .id("w" + number)
                .types(Mob.TYPE)
                .listener(this)
                .start();
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        mobs.add((Mob) entity);
    }

    void poll() {
        mesh.poll(BUDGET);
    }

    /** Changes mobs, and has the meter count them once they are committed. */
    void save(int wanted, Meter meter) {
        long startNanos = System.nanoTime();
        int saves = 0;
        while (saves < Math.min(wanted, mobs.size())) {
            Collections.swap(mobs, saves, random.nextInt(saves, mobs.size()));
            Mob mob = mobs.get(saves);
            if (mesh.holds(mob)) {
                mob.change(false);
                mesh.dirty(mob);
                saves++;
            } else {
                Collections.swap(mobs, saves, mobs.size() - 1);
                mobs.remove(mobs.size() - 1);
            }
        }
        int count = saves;
        if (count > 0) mesh.flush().then(saved -> meter.committed(count, startNanos));
    }
}
