package dev.meshkeep.ops.bench.saves;

import dev.meshkeep.ops.bench.load.Feeder;
import dev.meshkeep.ops.bench.load.Gauges;
import dev.meshkeep.ops.bench.load.Herd;
import dev.meshkeep.ops.bench.load.Meter;
import dev.meshkeep.ops.bench.load.Picks;
import dev.meshkeep.ops.bench.load.Traffic;
import dev.meshkeep.ops.cli.UserError;
import dev.meshkeep.ops.rig.Rig;
import dev.meshkeep.ops.rig.ServiceProcess;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import java.time.Duration;
import java.util.stream.Stream;

/** Meshkeep as {@code start} runs it by default, in a process of its own, with one worker in this one. */
final class MeshSaves implements AutoCloseable {
    static final int BATCH = 1_000;
    private static final int IN_FLIGHT = 150_000;

    private final Rig rig = new Rig();
    private final Traffic traffic;
    private final ServiceProcess service;

    MeshSaves(Traffic traffic) {
        this.traffic = traffic;
        service = rig.service("service", traffic.settings(rig));
    }

    /** From the worker's API to the committed verdict. Fails unless the topology counts as many versions. */
    Meter.Result throughWorker(Duration warmUp, Duration spell) {
        Meter meter = new Meter();
        try (Herd herd = new Herd(config(), "bench", traffic)) {
            herd.populate();
            Meter.Result result = meter.measure(warmUp, spell, this::processes, () -> {
                herd.awaitInFlight(Math.min(IN_FLIGHT, traffic.entities()));
                herd.save(BATCH, meter);
            });
            herd.awaitInFlight(0);
            long stored = Math.round(Gauges.read(service, "store_versions_total")) - traffic.entities();
            if (stored != meter.saves()) {
                throw new UserError(
                        "counted %d saves, but the topology committed %d versions".formatted(meter.saves(), stored));
            }
            return result;
        }
    }

    /** The same requests into topics that nobody reads. */
    Meter.Result producingAlone(Duration warmUp, Duration spell) {
        MeshConfig unread = config().with(MeshConfig.NAME, "unread");
        Provisioning.ensure(unread, TopicOptions.withPartitions(4));
        Meter meter = new Meter();
        Picks picks = new Picks(traffic, 0, 1);
        try (Feeder feeder = new Feeder(unread, traffic)) {
            return meter.measure(warmUp, spell, this::processes, () -> {
                long startNanos = System.nanoTime();
                int count = 0;
                while (count < IN_FLIGHT) count += picks.draw(BATCH, feeder::save);
                feeder.flush();
                meter.committed(count, startNanos);
            });
        }
    }

    private MeshConfig config() {
        return MeshConfig.load(service.awaitReady().folder().clientProperties());
    }

    private Stream<ProcessHandle> processes() {
        return ProcessHandle.of(service.process().pid()).stream();
    }

    @Override
    public void close() {
        rig.close();
    }
}
