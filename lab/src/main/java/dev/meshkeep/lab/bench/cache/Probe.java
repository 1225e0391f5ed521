package dev.meshkeep.lab.bench.cache;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.DoubleStream;

/** Something that the service must go on doing promptly, measured again and again. */
record Probe(String name, Measurement measurement) {
    private static final long PAUSE_MILLIS = 20;

    interface Measurement {
        double millis() throws Exception;
    }

    record Spread(int samples, double medianMillis, double p99Millis, double maxMillis) {}

    /** Measures at least once, on a thread of its own. */
    CompletableFuture<Spread> sampleUntil(BooleanSupplier done) {
        return CompletableFuture.supplyAsync(() -> sample(done), work -> new Thread(work, "probe " + name).start());
    }

    private Spread sample(BooleanSupplier done) {
        DoubleStream.Builder samples = DoubleStream.builder();
        try {
            do {
                samples.add(measurement.millis());
                Thread.sleep(PAUSE_MILLIS);
            } while (!done.getAsBoolean());
        } catch (Exception e) {
            throw new IllegalStateException("could not measure " + name, e);
        }
        double[] sorted = samples.build().toArray();
        Arrays.sort(sorted);
        int count = sorted.length;
        return new Spread(count, sorted[count / 2], sorted[count * 99 / 100], sorted[count - 1]);
    }
}
