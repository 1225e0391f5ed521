package dev.meshkeep.lab.bench.sidecar;

import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.Sdk;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.lab.rig.SidecarProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench sidecar}. */
@Command(
        name = "sidecar",
        description = "Time saves and polls of a C# game behind a sidecar, beside the same game in Java.")
public final class SidecarBenchCommand implements Runnable {
    private static final int ENTITIES = 50_000;
    private static final int CHANGES_PER_SECOND = 5_000;
    private static final List<String> IDS = List.of("java", "sdk");

    /** One of the two games. Only one is at work at a time, and they take turns. */
    private static final class Side {
        final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        final Rig rig;
        final Child process;

        Side(Rig rig, String id, ProcessBuilder command) {
            this.rig = rig;
            process = rig.launch(id, command, lines::add);
            answer();
        }

        long[] order(String order) {
            process.tell(order);
            return answer();
        }

        private long[] answer() {
            rig.await(process.name() + " to answer", () -> !lines.isEmpty());
            return Stream.of(lines.remove().split(" ", -1))
                    .mapToLong(Long::parseLong)
                    .toArray();
        }
    }

    @Mixin
    private Output output;

    @Option(
            names = "--sdk",
            paramLabel = "NAME",
            description = "csharp, or mono for the same game on Mono. Default: ${DEFAULT-VALUE}.")
    private String sdkName = "csharp";

    @Option(names = "--quick", description = "Short rounds, whose figures are rough.")
    private boolean quick;

    @Override
    public void run() {
        Sdk sdk = Sdk.named(sdkName).build();
        try (Rig rig = new Rig()) {
            output.progress("Starting the service, a sidecar and two games with %d entities each.".formatted(ENTITIES));
            Vec3 size = new Vec3(64, 64, 64);
            String world = rig.writeWorld(IDS.stream()
                    .map(id -> new Area(id, "", "", new Vec3(64 * IDS.indexOf(id), 0, 0), size, ""))
                    .toList());
            ServiceProcess service =
                    rig.service("service", Map.of("world", world)).awaitReady();
            Path client = service.folder().clientProperties();
            SidecarProcess sidecar = SidecarProcess.asShipped(rig, client, sdk);
            rig.setEnvironment("sdk", sidecar.environment());
            List<Side> sides = List.of(
                    new Side(
                            rig,
                            "java",
                            ChildJvm.command(
                                    List.of("-XX:+UseParallelGC"), BenchGame.class, client.toString(), "java")),
                    new Side(rig, "sdk", sdk.labCommand(List.of("bench", "sdk"))));
            ServiceClient operator = new ServiceClient(service.url(), service.adminToken());
            IDS.forEach(id -> operator.post("/api/containers/pin", Map.of("containerId", id, "workerId", id)));
            sides.forEach(side -> side.order("spawn " + ENTITIES));
            report(measure(sides, sidecar.process().pid()));
        }
    }

    private Map<String, Object> measure(List<Side> sides, long sidecarPid) {
        Map<String, Object> result = new LinkedHashMap<>();
        int roundMs = quick ? 700 : 2_000;
        // Before the floods, so that the memory is that of such a game.
        output.progress("Timing polls.");
        IntFunction<String> frames = rounds -> "frames %d %d".formatted(rounds * roundMs, CHANGES_PER_SECOND);
        times(sides, frames.apply(1), 1);
        // The sidecar's side runs long enough for its old generation to fill, and be collected.
        List<Samples> polls = List.of(
                samplesOf(sides.get(0).order(frames.apply(3))),
                samplesOf(sides.get(1).order(frames.apply(10))));
        double playingMiB = Usage.peakResidentMiB(sidecarPid);

        output.progress("Warming up.");
        rates(sides, "saveNow " + roundMs, 2);
        rates(sides, "dirty " + roundMs, 1);

        output.progress("Saving as fast as they can.");
        double[] saveNow = rates(sides, "saveNow " + roundMs, quick ? 1 : 3);
        double[] dirty = rates(sides, "dirty " + roundMs, quick ? 1 : 3);

        output.progress("Timing single saves.");
        times(sides, "probe " + roundMs, 1);
        List<Samples> saves = times(sides, "probe " + roundMs / 2, 4);

        result.put("sdk", sdkName);
        result.put("entities", ENTITIES);
        result.put("saveNowP50Ms", saves.get(1).percentileMs(0.5));
        result.put("saveNowP99Ms", saves.get(1).percentileMs(0.99));
        result.put("javaSaveNowP50Ms", saves.get(0).percentileMs(0.5));
        result.put("javaSaveNowP99Ms", saves.get(0).percentileMs(0.99));
        result.put(
                "extraP50Ms",
                rounded(saves.get(1).percentileMs(0.5) - saves.get(0).percentileMs(0.5)));
        result.put("pollP50Ms", polls.get(1).percentileMs(0.5));
        result.put("pollP99Ms", polls.get(1).percentileMs(0.99));
        result.put("javaPollP99Ms", polls.get(0).percentileMs(0.99));
        result.put("savesPerSecond", Math.round(saveNow[1]));
        result.put("javaSavesPerSecond", Math.round(saveNow[0]));
        result.put("vsJava", rounded(saveNow[1] / saveNow[0]));
        result.put("dirtySavesPerSecond", Math.round(dirty[1]));
        result.put("javaDirtySavesPerSecond", Math.round(dirty[0]));
        result.put("dirtyVsJava", rounded(dirty[1] / dirty[0]));
        result.put("sidecarMiB", Math.round(playingMiB));
        result.put("sidecarFloodMiB", Math.round(Usage.peakResidentMiB(sidecarPid)));
        return result;
    }

    private static List<Samples> times(List<Side> sides, String order, int rounds) {
        List<Samples> samples = List.of(new Samples(), new Samples());
        for (int turn = 0; turn < 2 * rounds; turn++)
            samples.get(turn % 2).addAll(samplesOf(sides.get(turn % 2).order(order)));
        return samples;
    }

    private static Samples samplesOf(long[] nanos) {
        Samples samples = new Samples();
        Arrays.stream(nanos).forEach(samples::add);
        return samples;
    }

    /** Saves a second. */
    private static double[] rates(List<Side> sides, String order, int rounds) {
        long[][] sums = new long[2][2];
        for (int turn = 0; turn < 2 * rounds; turn++) {
            long[] figures = sides.get(turn % 2).order(order);
            for (int i = 0; i < figures.length; i++) sums[turn % 2][i] += figures[i];
        }
        return Stream.of(sums).mapToDouble(sum -> sum[0] * 1e9 / sum[1]).toArray();
    }

    private static double rounded(double figure) {
        return Math.round(figure * 100) / 100.0;
    }

    private void report(Map<String, Object> result) {
        output.result(result, out -> {
            out.printf("%-34s %10s %10s%n", "", "Java", sdkName);
            String[][] rows = {
                {"One saveNow, median ms", "javaSaveNowP50Ms", "saveNowP50Ms"},
                {"One saveNow, p99 ms", "javaSaveNowP99Ms", "saveNowP99Ms"},
                {"A poll, p99 ms", "javaPollP99Ms", "pollP99Ms"},
                {"Saves a second, by saveNow", "javaSavesPerSecond", "savesPerSecond"},
                {"Saves a second, by dirty and flush", "javaDirtySavesPerSecond", "dirtySavesPerSecond"},
            };
            for (String[] row : rows) out.printf("%-34s %10s %10s%n", row[0], result.get(row[1]), result.get(row[2]));
            out.printf(
                    "The sidecar took at most %s MiB, and %s MiB in the floods.%n",
                    result.get("sidecarMiB"), result.get("sidecarFloodMiB"));
        });
    }
}
