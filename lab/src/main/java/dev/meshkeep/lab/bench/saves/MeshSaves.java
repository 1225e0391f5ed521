package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.lab.bench.load.Feeder;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Picks;
import dev.meshkeep.lab.bench.load.SavingWorker;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import java.time.Duration;

/** Meshkeep as {@code start} runs it by default, in a process of its own, with one worker in this one. */
final class MeshSaves implements AutoCloseable {
    private static final int SAVES_PER_FLUSH = 50_000;

    private final Rig rig = new Rig();
    private final Traffic traffic;
    private final ServiceProcess service;

    MeshSaves(Traffic traffic) {
        this.traffic = traffic;
        service = rig.service("service", traffic.settings(rig));
    }

    /** From the worker's API to the committed verdict. */
    Meter.Result throughWorker(Duration warmUp, Duration spell) {
        try (SavingWorker savingWorker = new SavingWorker(config(), traffic)) {
            return savingWorker.populate().flood(warmUp, spell, service);
        }
    }

    /** The same requests into topics that nobody reads. */
    Meter.Result producingAlone(Duration warmUp, Duration spell) {
        MeshConfig unread = config().with(MeshConfig.NAME, "unread");
        Provisioning.ensure(unread, TopicOptions.withPartitions(2));
        Meter meter = new Meter();
        Picks picks = new Picks(traffic, 0, 1);
        try (Feeder feeder = new Feeder(unread, traffic)) {
            return meter.measure(warmUp, spell, service, () -> {
                long startNanos = System.nanoTime();
                int count = 0;
                while (count < SAVES_PER_FLUSH) count += picks.draw(SavingWorker.BATCH, feeder::save);
                feeder.flush();
                meter.committed(count, startNanos);
            });
        }
    }

    private MeshConfig config() {
        return MeshConfig.load(service.awaitReady().folder().adminProperties());
    }

    @Override
    public void close() {
        rig.close();
    }
}
