package dev.meshkeep.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ExpiryClockTest {
    private long wallMs = 1_000_000;
    private long runningMs = -5;

    @Test
    void aLeapAheadIsBelievedOnlyOnceItHasLasted() {
        ExpiryClock clock = lastRunAt(wallMs);
        pass(10_000);
        wallMs += 7_200_000;

        assertThat(clock.getAsLong()).isEqualTo(1_010_000);
        pass(1_000);
        assertThat(clock.getAsLong()).isEqualTo(1_011_000);
        pass(1);
        assertThat(clock.getAsLong()).isEqualTo(wallMs);
    }

    @Test
    void aStopIsALeapToo() {
        ExpiryClock clock = lastRunAt(500);
        pass(100);

        assertThat(clock.getAsLong()).isEqualTo(600);
    }

    @Test
    void whatWasDatedByAClockThatWasBehindGetsItsFullTime() {
        ExpiryClock clock = lastRunAt(wallMs);
        wallMs -= 600_000;
        assertThat(clock.getAsLong()).isEqualTo(400_000);

        wallMs += 600_000;
        pass(100);
        assertThat(clock.getAsLong()).isEqualTo(400_100);
    }

    private ExpiryClock lastRunAt(long atMs) {
        return new ExpiryClock(Duration.ofSeconds(1), atMs, () -> wallMs, () -> runningMs);
    }

    private void pass(long ms) {
        wallMs += ms;
        runningMs += ms;
    }
}
