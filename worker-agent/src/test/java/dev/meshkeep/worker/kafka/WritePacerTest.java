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
        assertThat(pacer.takeTurn(nowNanos)).isZero();
        assertThat(pacer.takeTurn(nowNanos)).isZero();
    }

    @Test
    void aFloodWaitsAtMostTenMillisecondsAndOnlyWhileItLasts() {
        writeForASecond(5_000);
        assertThat(pacer.takeTurn(nowNanos)).isZero();
        assertThat(pacer.takeTurn(nowNanos)).isEqualTo(10_000_000);
        // A turn that took long, as one with an intent does, has spent that much of the gap.
        assertThat(pacer.takeTurn(nowNanos + FRAME_NANOS)).isEqualTo(4_000_000);

        writeForASecond(1);
        assertThat(pacer.takeTurn(nowNanos)).isZero();
        assertThat(pacer.takeTurn(nowNanos)).isZero();
    }
}
