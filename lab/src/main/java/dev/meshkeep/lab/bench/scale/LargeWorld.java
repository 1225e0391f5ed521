package dev.meshkeep.lab.bench.scale;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.lab.bench.load.Feeder;
import dev.meshkeep.lab.bench.load.Gauges;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.SavingWorker;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.rig.Commands;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A service with default settings, whose world has a live part that one worker holds, and any number of others. */
final class LargeWorld implements AutoCloseable {
    /**
     * @param restoredPerSecond by one worker after another, each from its first lease until all is ready
     * @param replaySeconds the command, for one container at a time since which every live entity has had a version
     * @param rollbackPlanSeconds the same for a dry run
     */
    record Live(
            long stored,
            Meter.Result saves,
            List<Long> restoredPerSecond,
            double replaySeconds,
            double rollbackPlanSeconds,
            double peakResidentMiB) {}

    /** @param anyEntitySaves saves spread evenly over all that was added, so that hardly any finds its record in memory */
    record Grown(long stored, long createsPerSecond, Meter.Result anyEntitySaves, double peakResidentMiB) {}

    /**
     * @param seconds from the launch until a read is answered
     * @param restoredPerSecond by a worker that joins then, from RocksDB and a JVM that has just started
     */
    record Restart(
            double seconds, long replayed, long replayedPerSecond, long restoredPerSecond, double peakResidentMiB) {}

    private static final int WINDOW = 50_000;

    private static final Duration LONGEST_RESTART = Duration.ofHours(1);

    private final Rig rig = new Rig();
    private final Traffic live;
    private final Duration spell;
    private final ServiceProcess service;

    LargeWorld(Traffic live, Duration spell, @Nullable Path data) {
        this.live = live;
        this.spell = spell;
        Map<String, String> settings = new HashMap<>(live.settings(rig));
        if (data != null) settings.put("data", data.toAbsolutePath().toString());
        service = rig.service("service", settings);
    }

    Live play(Duration warmUp, int heirs) {
        Meter.Result saves;
        try (SavingWorker savingWorker = new SavingWorker(config(), live)) {
            long before = savingWorker.populate().versionsIn(service, rig);
            saves = savingWorker.flood(WINDOW, SavingWorker.Call.DIRTY_AND_FLUSH, warmUp, spell, service);
            long stored = savingWorker.versionsIn(service, rig) - before;
            if (stored != savingWorker.saves())
                throw new UserError("counted %d saves, but the store has %d".formatted(savingWorker.saves(), stored));
        }
        List<Long> restores = new ArrayList<>();
        while (restores.size() < heirs - 1) restores.add(restore());
        Instant before = Instant.now();
        restores.add(restore());
        return new Live(
                stored(),
                saves,
                restores,
                time("replay", before, "count"),
                time("rollback", before, "stepCount"),
                peak());
    }

    private double time(String command, Instant at, String count) {
        String container = live.containerOf(0);
        long expected = rig.read(() -> service.store().count("", container));
        long startNanos = System.nanoTime();
        long found = new Commands(rig, service.folder())
                .run(command, "--container", container, "--at", at.toString())
                .path(count)
                .asLong();
        if (found != expected) throw new UserError("%s found %d of %d entities".formatted(command, found, expected));
        return Meter.round((System.nanoTime() - startNanos) / 1e9);
    }

    private long restore() {
        // A real heir does not share a heap with the worker that it follows, and has none of its garbage to collect.
        System.gc();
        try (SavingWorker heir = new SavingWorker(config(), live)) {
            double seconds = heir.awaitContainers();
            if (heir.size() != live.entities()) {
                throw new UserError("%d of %d entities came back".formatted(heir.size(), live.entities()));
            }
            return Math.round(heir.size() / seconds);
        }
    }

    Grown grow(int entities, Consumer<String> progress) {
        MeshConfig config = config();
        long before = Math.max(live.entities(), stored());
        if (before >= entities) throw new UserError("the world has %d entities already".formatted(before));
        // Past every key of an earlier run, even of one that was cut short.
        int first = Math.toIntExact(2 * before);
        int end = Math.toIntExact(first + entities - before);
        try (Feeder feeder = new Feeder(config, live);
                Requester requester = Requester.open(config, Rig.PATIENCE)) {
            long startNanos = System.nanoTime();
            for (int number = first; number < end; number++) {
                feeder.create(number);
                if (number % WINDOW == 0) feeder.pace(requester, () -> {});
                if (number % 1_000_000 == 0) progress.accept("  " + (before + number - first));
            }
            feeder.drain(requester);
            long rate = Math.round((end - first) * 1e9 / (System.nanoTime() - startNanos));
            Meter meter = new Meter();
            SplittableRandom random = new SplittableRandom(1);
            Meter.Result saves = meter.measure(spell.dividedBy(2), spell, service, () -> {
                long batchNanos = System.nanoTime();
                for (int i = 0; i < WINDOW / 5; i++) feeder.save(random.nextInt(first, end), false);
                feeder.pace(requester, () -> meter.committed(WINDOW / 5, batchNanos));
            });
            feeder.retire(requester);
            if (Gauges.read(service, "store_refusals_total") > 0) throw new UserError("the store refused some saves");
            return new Grown(stored(), rate, saves, peak());
        }
    }

    /** Kills the service and starts it again, with its state folder or without. */
    Restart restart(boolean emptied) throws IOException {
        long before = stored();
        service.process().kill();
        if (emptied) Utils.delete(service.folder().state().toFile());
        long startNanos = System.nanoTime();
        service.restart();
        if (!rig.reaches(LONGEST_RESTART, service::isReady) || stored() != before) {
            throw new UserError("the service did not come back with its %d entities".formatted(before));
        }
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        double replayed = Gauges.read(service, "store_restored_total");
        return new Restart(
                Meter.round(seconds), Math.round(replayed), Math.round(replayed / seconds), restore(), peak());
    }

    private long stored() {
        return rig.read(service.awaitReady().store()::count);
    }

    private double peak() {
        return Math.rint(Usage.peakResidentMiB(service.process().pid()));
    }

    private MeshConfig config() {
        return MeshConfig.load(service.awaitReady().folder().adminProperties());
    }

    @Override
    public void close() {
        try (Rig closing = rig) {
            service.process().stop();
        }
    }
}
