package dev.meshkeep.lab.bench.soak;

import dev.meshkeep.lab.bench.load.Feeder;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import java.io.File;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench soak}. The workers are real ones, and share this process and one thread. */
@Command(
        name = "soak",
        description = "Keep a steady load on one service, and watch its memory, disk and latency level off.")
public final class SoakBenchCommand implements Callable<Integer> {
    /** A tenth of the run. Memory and disk are the most that was seen in it. */
    record Period(
            long endSeconds,
            long savesPerSecond,
            double p50Ms,
            double p99Ms,
            long residentMiB,
            long diskMiB,
            double serviceCores) {}

    /** Each growth is the most in the last three tenths of the run, over the most in the three before. */
    record Report(
            int workers,
            int entities,
            double settledSeconds,
            long deaths,
            long messages,
            long sightings,
            double memoryGrowth,
            double diskGrowth,
            double p99Growth,
            List<Period> periods) {}

    private static final int PERIODS = 10;
    private static final int LOOKS_PER_PERIOD = 10;

    @Option(names = "--seconds", description = "How long the load lasts (default: 1200; 30 with --quick).")
    private @Nullable Integer seconds;

    @Option(names = "--workers", description = "How many workers share it (default: ${DEFAULT-VALUE}).")
    private int workers = 3;

    @Option(names = "--entities", description = "The size of the world (default: ${DEFAULT-VALUE}).")
    private int entities = 100_000;

    @Option(names = "--rate", description = "Saves a second, from all workers together (default: ${DEFAULT-VALUE}).")
    private int rate = 10_000;

    @Option(names = "--quick", description = "Half a minute of load.")
    private boolean quick;

    @Mixin
    private Output output;

    private final List<SoakWorker> hands = new ArrayList<>();
    private final Meter meter = new Meter();
    private int turn;

    @Override
    public Integer call() {
        int time = Objects.requireNonNullElse(seconds, quick ? 30 : 1_200);
        if (time < 1
                || workers < 1
                || workers > 500
                || entities < 1_000
                || entities > 1_000_000
                || rate < 100
                || rate > 1_000_000) {
            throw new UserError(
                    "--seconds must be 1 or more, --workers from 1 to 500, --entities from 1000 to 1000000, and --rate from 100 to 1000000");
        }
        Traffic traffic = Traffic.uniform(entities / Traffic.PER_CONTAINER * Traffic.PER_CONTAINER);
        try (Rig rig = new Rig()) {
            Map<String, String> settings = new HashMap<>(traffic.settings(rig));
            settings.put("history-window", "2m");
            ServiceProcess service = rig.service("service", settings).awaitReady();
            double settledSeconds = muster(rig, service, traffic);
            // Half of the world has a watcher.
            for (int i = 0; i < workers; i++) hands.get(i).watch(i, 2 * workers);
            List<Period> periods = new ArrayList<>();
            while (periods.size() < PERIODS) {
                periods.add(watch(service, (periods.size() + 1L) * time / PERIODS, 1e9 * time / PERIODS));
                output.progress(periods.get(periods.size() - 1).toString());
            }
            Report report = new Report(
                    workers,
                    traffic.entities(),
                    settledSeconds,
                    hands.stream().mapToLong(hand -> hand.mesh.stats().deaths()).sum(),
                    hands.stream().mapToLong(hand -> hand.handled).sum(),
                    hands.stream().mapToLong(hand -> hand.sightings).sum(),
                    growth(periods, Period::residentMiB),
                    growth(periods, Period::diskMiB),
                    growth(periods, Period::p99Ms),
                    periods);
            output.result(report, out -> print(report, out));
            hands.forEach(hand -> hand.mesh.close());
        }
        return ExitCode.OK;
    }

    /** Stores the world, and gives the seconds until every worker has a share, and together they hold the whole world. */
    private double muster(Rig rig, ServiceProcess service, Traffic traffic) {
        MeshConfig config = MeshConfig.load(service.folder().adminProperties());
        Feeder.store(config, traffic);
        output.progress("The workers join...");
        long startNanos = System.nanoTime();
        for (int number = 1; number <= workers; number++) hands.add(new SoakWorker(config, traffic, number));
        BooleanSupplier isShared = () -> {
            hands.forEach(SoakWorker::poll);
            IntSummaryStatistics held = hands.stream()
                    .mapToInt(hand -> hand.mesh.stats().entities())
                    .summaryStatistics();
            return held.getSum() == traffic.entities() && (held.getMin() > 0 || workers > traffic.containers());
        };
        if (!rig.reaches(Rig.PATIENCE.multipliedBy(3), isShared))
            throw new UserError("the workers did not come to share the world; the logs are in " + rig.keep());
        return Meter.round((System.nanoTime() - startNanos) / 1e9);
    }

    private Period watch(ServiceProcess service, long endSeconds, double nanos) {
        // Each worker flushes at most ten times a second, and all together at most 200 times.
        double flushesPerSecond = Math.min(rate, Math.min(10.0 * workers, 200));
        int batch = (int) Math.round(rate / flushesPerSecond);
        long savesBefore = meter.saves();
        double cpuBefore = Usage.of(service).cpuSeconds();
        double residentMiB = 0;
        long diskBytes = 0;
        Rate flushes = new Rate();
        Frames frames = new Frames();
        long startNanos = System.nanoTime();
        for (int look = 1; look <= LOOKS_PER_PERIOD; look++) {
            for (; System.nanoTime() - startNanos < nanos * look / LOOKS_PER_PERIOD; frames.awaitNext()) {
                flushes.run(
                        (double) rate / batch, () -> hands.get(turn++ % workers).save(batch, meter));
                hands.forEach(SoakWorker::poll);
            }
            residentMiB =
                    Math.max(residentMiB, Usage.residentMiB(service.process().pid()));
            diskBytes = Math.max(diskBytes, sizeOf(service.folder().root().toFile()));
        }
        double took = (System.nanoTime() - startNanos) / 1e9;
        Samples latencies = meter.takeLatencies();
        return new Period(
                endSeconds,
                Math.round((meter.saves() - savesBefore) / took),
                latencies.percentileMs(0.5),
                latencies.percentileMs(0.99),
                Math.round(residentMiB),
                diskBytes >> 20,
                Meter.round((Usage.of(service).cpuSeconds() - cpuBefore) / took));
    }

    /** Unlike a walk, this is not upset by a file that is deleted meanwhile. Kafka's indexes are sparse, and left out. */
    private static long sizeOf(File file) {
        File[] inside = file.listFiles();
        if (inside == null) return file.getName().endsWith("index") ? 0 : file.length();
        return Arrays.stream(inside).mapToLong(SoakBenchCommand::sizeOf).sum();
    }

    private static double growth(List<Period> periods, ToDoubleFunction<Period> figure) {
        double before = periods.subList(4, 7).stream().mapToDouble(figure).max().orElseThrow();
        return Meter.round(
                periods.subList(7, 10).stream().mapToDouble(figure).max().orElseThrow() / before);
    }

    private static void print(Report report, PrintWriter out) {
        Table table = new Table("UNTIL S", "SAVES/S", "P50 MS", "P99 MS", "RESIDENT MIB", "DISK MIB", "SERVICE CORES");
        report.periods.forEach(p ->
                table.row(p.endSeconds, p.savesPerSecond, p.p50Ms, p.p99Ms, p.residentMiB, p.diskMiB, p.serviceCores));
        table.print(out);
        out.printf(
                "%d workers shared the world after %s s, and %d were declared dead.%n",
                report.workers, report.settledSeconds, report.deaths);
        out.printf(
                "They handled %d messages, and saw %d changes of others' entities.%n",
                report.messages, report.sightings);
        out.printf(
                "Growth at the end: memory %s, disk %s, p99 %s.%n",
                report.memoryGrowth, report.diskGrowth, report.p99Growth);
    }
}
