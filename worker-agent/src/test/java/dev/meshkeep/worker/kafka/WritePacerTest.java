package dev.meshkeep.worker.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WritePacerTest {
    private static final long FRAME_NANOS = 16_000_000;

    private final WritePacer pacer = new WritePacer(0);
    private long nowNanos;

    private void writeForASecond(int requestsPerFrame) {
        for (int frame = 0; frame < 60; frame++) pacer.wrote(requestsPerFrame, nowNanos += FRAME_NANOS);
    }

    @Test
    void anOrdinaryLoadNeverWaits() {
        writeForASecond(100);
        assertThat(pacer.waitNanos(nowNanos)).isNegative();
    }

    @Test
    void aFloodWaitsAtMostTenMillisecondsAndOnlyWhileItLasts() {
        writeForASecond(5_000);
        assertThat(pacer.waitNanos(nowNanos)).isEqualTo(10_000_000);
        assertThat(pacer.waitNanos(nowNanos + FRAME_NANOS)).isNegative();

        writeForASecond(1);
        assertThat(pacer.waitNanos(nowNanos)).isNegative();
    }
}
