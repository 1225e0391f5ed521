package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.rig.Samples;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The probes that began during one phase, whenever they end. Safe on any thread. */
final class Timings {
    /** Whether the workers poll every millisecond between their frames too. */
    final boolean pollsBetweenFrames;

    private final Map<Probe, Samples> times = new EnumMap<>(Probe.class);
    private int unanswered;
    private long saves;

    Timings(boolean pollsBetweenFrames) {
        this.pollsBetweenFrames = pollsBetweenFrames;
    }

    /** Starts a clock, and returns what stops it. */
    synchronized Runnable begin(Probe probe) {
        unanswered++;
        long startNanos = System.nanoTime();
        return () -> end(probe, System.nanoTime() - startNanos);
    }

    synchronized void countSave() {
        saves++;
    }

    synchronized boolean isAnswered() {
        return unanswered == 0;
    }

    synchronized Map<String, Object> toJson(Duration length) {
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("backgroundSavesPerSecond", saves / length.toSeconds());
        times.forEach((probe, samples) -> {
            result.put(probe.label + "P50Ms", samples.percentileMs(0.5));
            result.put(probe.label + "P99Ms", samples.percentileMs(0.99));
            result.put(probe.label + "Samples", samples.count());
        });
        return result;
    }

    synchronized void print(PrintWriter out, Duration length) {
        out.printf(
                "Polling %s, under %d saves a second:%n",
                pollsBetweenFrames ? "every millisecond" : "once a frame", saves / length.toSeconds());
        out.println("           p50 ms  p99 ms  max ms  samples");
        times.forEach((probe, samples) -> out.printf(
                Locale.ROOT,
                "%-9s %7.1f %7.1f %7.1f %8d%n",
                probe.label,
                samples.percentileMs(0.5),
                samples.percentileMs(0.99),
                samples.maxMs(),
                samples.count()));
    }

    private synchronized void end(Probe probe, long nanos) {
        times.computeIfAbsent(probe, unused -> new Samples()).add(nanos);
        unanswered--;
    }
}
