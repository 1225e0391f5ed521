package dev.meshkeep.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RetryTest {
    private static final Duration MOMENT = Duration.ofMillis(1);
    private static final Retry EAGER = Retry.every(MOMENT);
    private static final Retry HOURLY = Retry.every(Duration.ofHours(1));

    private final AtomicInteger attempts = new AtomicInteger();

    private int failUntil(int attempt) {
        if (attempts.incrementAndGet() < attempt) throw new IllegalStateException("attempt " + attempts);
        return attempts.get();
    }

    @Test
    void everyKindOfPauseGoesOnUntilAResultWillDo() {
        Duration longest = MOMENT.multipliedBy(3);
        for (Retry retry : List.of(EAGER, Retry.backingOff(MOMENT, longest), Retry.atRandom(MOMENT, longest))) {
            attempts.set(0);
            assertThat(retry.until(attempts::incrementAndGet, n -> n == 10)).isEqualTo(10);
        }
    }

    @Test
    void onlyTheNamedExceptionIsRetried() {
        assertThatThrownBy(() -> EAGER.despite(ArithmeticException.class, () -> failUntil(9)))
                .hasMessage("attempt 1");
        assertThatThrownBy(() -> EAGER.until(() -> failUntil(9) > 0)).hasMessage("attempt 2");
        assertThat(EAGER.despite(IllegalStateException.class, () -> failUntil(9)))
                .isEqualTo(9);
    }

    @Test
    void theLastOfALimitedNumberOfAttemptsStands() {
        assertThat(EAGER.atMost(2).until(attempts::incrementAndGet, n -> false)).isEqualTo(2);
        assertThatThrownBy(() -> EAGER.atMost(3).despite(IllegalStateException.class, () -> failUntil(9)))
                .hasMessage("attempt 5");
    }

    @Test
    void itGivesUpNoSoonerThanItsTimeLimit() {
        Duration limit = Duration.ofMillis(50);
        long startNanos = System.nanoTime();
        assertThat(EAGER.within(limit).until(() -> false)).isFalse();
        assertThat(System.nanoTime() - startNanos).isGreaterThanOrEqualTo(limit.toNanos());
    }

    @Test
    void aDeadlineThatHasPassedLeavesOneAttempt() {
        assertThat(HOURLY.within(MOMENT.negated()).until(attempts::incrementAndGet, n -> false))
                .isEqualTo(1);
    }

    @Test
    void awaitThrowsAnInterruptOfItsPauseOrOfItsCondition() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> HOURLY.await(() -> false)).isInstanceOf(InterruptedException.class);
        assertThatThrownBy(() -> HOURLY.await(() -> {
                    throw new InterruptedException();
                }))
                .isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void anInterruptEndsThePauseAndStaysSet() {
        Thread.currentThread().interrupt();
        try {
            assertThat(HOURLY.until(attempts::incrementAndGet, n -> false)).isEqualTo(1);
            assertThatThrownBy(() -> HOURLY.despite(IllegalStateException.class, () -> failUntil(9)))
                    .hasMessage("attempt 2");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
