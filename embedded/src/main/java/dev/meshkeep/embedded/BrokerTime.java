package dev.meshkeep.embedded;

import java.util.function.LongSupplier;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.storage.internals.log.LogCleaner;

/** The system's time, but for the threads that compact, which have a clock of their own. */
record BrokerTime(LongSupplier compactionMs) implements Time {
    @Override
    public long milliseconds() {
        return Thread.currentThread() instanceof LogCleaner.CleanerThread
                ? compactionMs.getAsLong()
                : SYSTEM.milliseconds();
    }

    @Override
    public long nanoseconds() {
        return SYSTEM.nanoseconds();
    }

    @Override
    public void sleep(long ms) {
        SYSTEM.sleep(ms);
    }
}
