package dev.meshkeep.lab.bench.soak;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Mob;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One worker of many. It saves random mobs of its own, has them send messages to any others, and watches some containers. */
final class SoakWorker implements WorkerListener, WatchListener {
    record Poke(long strength) {}

    private static final MessageType<Poke> POKE = MessageType.of("poke", Poke.class);
    private static final int SAVES_PER_MESSAGE = 20;
    private static final Duration BUDGET = Duration.ofMillis(20);

    final Worker mesh;
    long handled;
    long sightings;
    private final Traffic traffic;
    private final SplittableRandom random;
    private final List<Mob> mobs = new ArrayList<>();

    SoakWorker(MeshConfig config, Traffic traffic, int number) {
        this.traffic = traffic;
        EntityType<Mob> type = Mob.declared()
                .on(POKE, (mob, poke, tx) -> {
                    mob.change(false);
                    tx.afterSave(() -> handled++);
                })
                .build();
        random = new SplittableRandom(number);
        mesh = Worker.builder(config)
                .id("w" + number)
                .types(type)
                .listener(this)
                .start();
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        mobs.add((Mob) entity);
    }

    @Override
    public void onChanged(Seen entity) {
        sightings++;
    }

    /** Watches every so many containers, from one on. */
    void watch(int first, int every) {
        List<String> ids = IntStream.iterate(first, number -> number < traffic.containers(), number -> number + every)
                .mapToObj(traffic::containerOf)
                .toList();
        var unused = mesh.watch(Watched.containers(ids), this);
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
                if (++saves % SAVES_PER_MESSAGE == 0) poke(mob);
            } else {
                Collections.swap(mobs, saves, mobs.size() - 1);
                mobs.remove(mobs.size() - 1);
            }
        }
        int count = saves;
        if (count > 0) mesh.flush().then(saved -> meter.committed(count, startNanos));
    }

    private void poke(Mob from) {
        String to = Traffic.keyOf(random.nextInt(traffic.entities()));
        mesh.together("poke", List.of(from), tx -> tx.send(to, POKE, new Poke(1)));
    }
}
