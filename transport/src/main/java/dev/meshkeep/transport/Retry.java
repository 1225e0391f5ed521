package dev.meshkeep.transport;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import dev.failsafe.event.ExecutionAttemptedEvent;
import dev.failsafe.function.CheckedBiPredicate;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes an attempt again after a pause, on the caller's thread. There is always one attempt. When a limit is reached or the
 * thread is interrupted, the last attempt's result or exception stands, and the interrupt stays set. Immutable.
 */
public final class Retry {
    private static final int UNLIMITED = -1;
    private static final double GROWTH = 1.5;

    /** A condition that may block. */
    public interface Condition {
        boolean holds() throws InterruptedException;
    }

    private interface Pauses {
        void setOn(RetryPolicyBuilder<?> policy);
    }

    private final Pauses pauses;
    private final long limitNanos;
    private final int maxAttempts;

    private Retry(Pauses pauses, long limitNanos, int maxAttempts) {
        this.pauses = pauses;
        this.limitNanos = limitNanos;
        this.maxAttempts = maxAttempts;
    }

    private Retry(Pauses pauses) {
        this(pauses, Long.MAX_VALUE, UNLIMITED);
    }

    public static Retry every(Duration pause) {
        return new Retry(policy -> policy.withDelay(pause));
    }

    /** Each pause is half as long again as the one before. */
    public static Retry backingOff(Duration first, Duration longest) {
        return new Retry(policy -> policy.withBackoff(first, longest, GROWTH));
    }

    /** Pauses of random length, so that callers who failed together do not come back together. */
    public static Retry atRandom(Duration shortest, Duration longest) {
        return new Retry(policy -> policy.withDelay(shortest, longest));
    }

    /** An attempt that ends this long after the first began is the last. None is cut short. */
    public Retry within(Duration limit) {
        return new Retry(pauses, limit.toNanos(), maxAttempts);
    }

    public Retry atMost(int attempts) {
        return new Retry(pauses, limitNanos, attempts);
    }

    /** Whether the condition came true. */
    public boolean until(BooleanSupplier condition) {
        return until(condition::getAsBoolean, isTrue -> isTrue);
    }

    /** Whether the condition came true, for a thread that an interrupt is to end. */
    public boolean await(Condition condition) throws InterruptedException {
        boolean cameTrue = until(() -> {
            try {
                return condition.holds();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        });
        if (!cameTrue && Thread.interrupted()) throw new InterruptedException();
        return cameTrue;
    }

    /** The first result that will do, or else the last. An exception ends the attempts. */
    public <T> T until(Supplier<T> attempt, Predicate<? super T> willDo) {
        return run(attempt, (result, thrown) -> thrown == null && !willDo.test(result));
    }

    /** The result of the first attempt that does not throw this. Any other exception ends the attempts. */
    public <T> T despite(Class<? extends RuntimeException> passing, Supplier<T> attempt) {
        return run(attempt, (result, thrown) -> passing.isInstance(thrown));
    }

    private <T> T run(Supplier<T> attempt, CheckedBiPredicate<T, @Nullable Throwable> failed) {
        long startNanos = System.nanoTime();
        AtomicReference<ExecutionAttemptedEvent<T>> lastFailed = new AtomicReference<>();
        // Failsafe's own time limit has to be longer than a pause, and what is left of a caller's deadline may not be.
        RetryPolicyBuilder<T> policy = RetryPolicy.<T>builder()
                .handleIf(
                        (result, thrown) -> failed.test(result, thrown) && System.nanoTime() - startNanos < limitNanos)
                .withMaxAttempts(maxAttempts)
                .onFailedAttempt(lastFailed::set);
        pauses.setOn(policy);
        try {
            return Failsafe.with(policy.build()).get(attempt::get);
        } catch (FailsafeException e) {
            if (!(e.getCause() instanceof InterruptedException)) throw e;
            ExecutionAttemptedEvent<T> last = Objects.requireNonNull(lastFailed.get());
            if (last.getLastException() instanceof RuntimeException thrown) throw thrown;
            return last.getLastResult();
        }
    }
}
