package dev.meshkeep.lab.bench.cache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.data.DataFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A whole service, broker included, in a small heap: how it behaves at rest, and while cold workers fill its cache. */
final class FillBench {
    private static final int HEAP_MIB = 512;
    private static final int LOWEST_PRIORITY = 19;
    private static final Duration AT_REST = Duration.ofSeconds(4);
    private static final Pattern COLLECTION = Pattern.compile("M->(\\d+)M");

    record Latency(String of, Probe.Spread atRest, Probe.Spread whileFilling) {}

    /** {@code mostHeapKeptMib} is the most that any collection during the fill left in use. */
    record Result(
            int workers,
            int workersNice,
            int objectBytes,
            long stored,
            long turnedAway,
            double seconds,
            int heapLimitMib,
            int mostHeapKeptMib,
            long workersDeclaredDead,
            List<Latency> latencies) {

        void print(PrintWriter out) {
            out.printf(
                    Locale.ROOT,
                    "%n%d cold workers at nice %d stored %d objects of %d MiB in %.1f s.%n"
                            + "The service kept at most %d of its %d MiB of heap.%n",
                    workers,
                    workersNice,
                    stored,
                    objectBytes >> 20,
                    seconds,
                    mostHeapKeptMib,
                    heapLimitMib);
            Table table = new Table("MS (MEDIAN / P99 / MAX)", "AT REST", "WHILE FILLING");
            latencies.forEach(latency -> table.row(latency.of, text(latency.atRest), text(latency.whileFilling)));
            table.print(out);
            out.println("Workers declared dead: " + workersDeclaredDead);
        }

        private static String text(Probe.Spread spread) {
            return String.format(
                    Locale.ROOT, "%.1f / %.1f / %.1f", spread.medianMillis(), spread.p99Millis(), spread.maxMillis());
        }
    }

    private final DataFolder data;
    private final Path gcLog;
    private final int workers;
    private final Consumer<String> progress;

    FillBench(Path folder, int workers, Consumer<String> progress) {
        this.data = new DataFolder(folder.resolve("service"));
        this.gcLog = folder.resolve("gc.log");
        this.workers = workers;
        this.progress = progress;
    }

    /**
     * Fills the cache twice. The workers' own hashing and sending would happen on other machines, so they first run at
     * the lowest priority, and then compete with the service for its cores.
     */
    List<Result> run() throws IOException {
        progress.accept("Starting a service in " + HEAP_MIB + " MiB of heap");
        List<String> heap = List.of("-Xmx" + HEAP_MIB + "m", "-Xlog:gc:file=\"" + gcLog + "\"");
        String[] arguments = {"start", "--data=" + data.root(), "--port=0", "--kafka-port=0", "--idle-timeout=0"};
        try (ChildJvm unused = start(ChildJvm.command(heap, Main.class, arguments));
                Resident resident = new Resident(data.clientProperties())) {
            ServiceClient service = new ServiceClient(
                    URI.create(Files.readString(data.url()).strip()),
                    Files.readString(data.token()).strip());
            return List.of(fill(LOWEST_PRIORITY, resident, service), fill(0, resident, service));
        }
    }

    private Result fill(int nice, Resident resident, ServiceClient service) throws IOException {
        service.post("/api/cache/clear", Map.of());
        ProcessBuilder command = ChildJvm.command(
                List.of(), ColdWorkers.class, data.clientProperties().toString(), Integer.toString(workers));
        command.command().addAll(0, List.of("nice", "-n", Integer.toString(nice)));
        try (ChildJvm cold = start(command)) {
            return measure(nice, resident, cold.process(), service);
        }
    }

    /** The time since the orchestrator last heard from the worker, plus the time that it takes to say so. */
    private static double heartbeatAgeMillis(ServiceClient service) {
        long startNanos = System.nanoTime();
        JsonNode age = service.get("/api/state").requiredAt("/workers/0/heartbeatAgeSeconds");
        return age.asDouble() * 1000 + (System.nanoTime() - startNanos) / 1e6;
    }

    private Result measure(int nice, Resident resident, Process cold, ServiceClient service) throws IOException {
        List<Probe> probes = List.of(
                new Probe("age of the last heartbeat", () -> heartbeatAgeMillis(service)),
                new Probe("lease and restore of " + Resident.ENTITIES + " entities", resident::restoreMillis));
        // The first pass only warms up what the probes run through.
        if (nice == LOWEST_PRIORITY) sampleAtRest(probes);
        List<CompletableFuture<Probe.Spread>> atRest = sampleAtRest(probes);

        progress.accept("Filling its cache from " + workers + " workers");
        long refusedBefore = service.get("/api/cache/stats").path("refused").asLong();
        int earlierCollections = Files.readString(gcLog).length();
        CompletableFuture<Long> stored = new CompletableFuture<>();
        List<CompletableFuture<Probe.Spread>> whileFilling = sample(probes, stored::isDone);
        long startNanos = System.nanoTime();
        try {
            cold.getOutputStream().write('\n');
            cold.getOutputStream().flush();
            stored.complete(Long.parseLong(nextLine(cold)));
        } finally {
            stored.cancel(false);
        }
        double seconds = (System.nanoTime() - startNanos) / 1e9;

        JsonNode stats = service.get("/api/cache/stats");
        if (stats.path("bytes").asLong() != stored.join() * ColdWorkers.OBJECT_BYTES) {
            throw new IllegalStateException(
                    "the workers stored %d objects, but the cache says %s".formatted(stored.join(), stats));
        }
        List<Latency> latencies = IntStream.range(0, probes.size())
                .mapToObj(i -> new Latency(
                        probes.get(i).name(),
                        atRest.get(i).join(),
                        whileFilling.get(i).join()))
                .toList();
        return new Result(
                workers,
                nice,
                ColdWorkers.OBJECT_BYTES,
                stored.join(),
                stats.path("refused").asLong() - refusedBefore,
                seconds,
                HEAP_MIB,
                mostHeapKept(earlierCollections),
                resident.deaths(),
                latencies);
    }

    /** It counts the last collection before the fill too, since the fill may cause none. */
    private int mostHeapKept(int earlierLength) throws IOException {
        int most = 0;
        for (var collection = COLLECTION.matcher(Files.readString(gcLog)); collection.find(); ) {
            int kept = Integer.parseInt(collection.group(1));
            most = collection.start() < earlierLength ? kept : Math.max(most, kept);
        }
        return most;
    }

    private static List<CompletableFuture<Probe.Spread>> sampleAtRest(List<Probe> probes) {
        long startNanos = System.nanoTime();
        var spreads = sample(probes, () -> System.nanoTime() - startNanos > AT_REST.toNanos());
        spreads.forEach(CompletableFuture::join);
        return spreads;
    }

    private static List<CompletableFuture<Probe.Spread>> sample(List<Probe> probes, BooleanSupplier done) {
        return probes.stream().map(probe -> probe.sampleUntil(done)).toList();
    }

    /** Returns once the process has printed its first line, which says that it is ready. */
    private static ChildJvm start(ProcessBuilder command) throws IOException {
        command.redirectError(Redirect.INHERIT);
        // The settings of a real service must not reach this one.
        command.environment().keySet().removeIf(name -> name.startsWith("MESHKEEP_"));
        command.environment().put("MESHKEEP_LOG", "warn");
        ChildJvm child = ChildJvm.start(command);
        nextLine(child.process());
        return child;
    }

    private static String nextLine(Process process) throws IOException {
        BufferedReader lines = process.inputReader();
        String line = lines.readLine();
        if (line == null) {
            throw new IOException("a process of the benchmark ended early");
        }
        return line;
    }
}
