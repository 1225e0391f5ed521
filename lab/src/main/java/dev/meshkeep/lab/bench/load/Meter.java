package dev.meshkeep.lab.bench.load;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Counts committed saves, and measures a spell of them after a warm-up. Any thread may count. */
public final class Meter {
    /**
     * One contender's figures. CPU and bytes are those of the server and the client together.
     *
     * @param medianMs from the changes of a batch to its commit
     */
    public record Result(
            long savesPerSecond,
            double cpuMicrosPerSave,
            double serverCpuMicrosPerSave,
            double bytesWrittenPerSave,
            double medianMs,
            double p99Ms) {}

    private Samples latencies = new Samples();
    private long saves;

    public synchronized void committed(int count, long startNanos) {
        saves += count;
        latencies.add(System.nanoTime() - startNanos);
    }

    public synchronized long saves() {
        return saves;
    }

    /** The times of the batches since the last call. */
    public synchronized Samples takeLatencies() {
        Samples taken = latencies;
        latencies = new Samples();
        return taken;
    }

    public Result measure(Duration warmUp, Duration spell, ServiceProcess service, Runnable step) {
        return measure(warmUp, spell, () -> Usage.of(service), step);
    }

    /** Repeats a step that makes saves, or that waits while other threads do. */
    public Result measure(Duration warmUp, Duration spell, Supplier<Usage> servers, Runnable step) {
        repeat(warmUp, step);
        takeLatencies();
        Usage serverBefore = servers.get();
        Usage clientBefore = Usage.of(Stream.of(ProcessHandle.current()));
        long savesBefore = saves();
        long startNanos = System.nanoTime();
        do {
            repeat(spell, step);
        } while (saves() == savesBefore && System.nanoTime() - startNanos < Rig.PATIENCE.toNanos());
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        long count = saves() - savesBefore;
        if (count == 0) throw new UserError("no save was committed in %.1f s".formatted(seconds));
        Usage server = servers.get();
        double serverCpu = server.cpuSeconds() - serverBefore.cpuSeconds();
        double clientCpu = Usage.of(Stream.of(ProcessHandle.current())).cpuSeconds() - clientBefore.cpuSeconds();
        Samples times = takeLatencies();
        return new Result(
                Math.round(count / seconds),
                round(1e6 * (serverCpu + clientCpu) / count),
                round(1e6 * serverCpu / count),
                Math.rint((server.bytesWritten() - serverBefore.bytesWritten()) / count),
                times.percentileMs(0.5),
                times.percentileMs(0.99));
    }

    /** To two decimals. */
    public static double round(double figure) {
        return Math.rint(100 * figure) / 100;
    }

    private static void repeat(Duration time, Runnable step) {
        long end = System.nanoTime() + time.toNanos();
        do {
            step.run();
        } while (System.nanoTime() - end < 0);
    }
}
