package dev.meshkeep.lab.rig;

import java.util.Arrays;

/** Measured times. */
public final class Samples {
    private long[] nanos = new long[1024];
    private int count;

    public void add(long sampleNanos) {
        if (count == nanos.length) nanos = Arrays.copyOf(nanos, 2 * count);
        nanos[count++] = sampleNanos;
    }

    public void addAll(Samples others) {
        for (int i = 0; i < others.count; i++) add(others.nanos[i]);
    }

    public int count() {
        return count;
    }

    /** The time that this share of the samples does not exceed, to a hundredth of a millisecond; NaN with none. */
    public double percentileMs(double share) {
        if (count == 0) return Double.NaN;
        Arrays.sort(nanos, 0, count);
        return Math.round(nanos[Math.max(0, (int) Math.ceil(share * count) - 1)] / 1e4) / 100.0;
    }

    public double maxMs() {
        return percentileMs(1);
    }
}
