package dev.meshkeep.lab.bench.trades;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One side of {@code bench trades}. An account has a balance and random bytes, and may be overdrawn. */
interface Bank extends AutoCloseable {
    int ACCOUNTS = 20_000;
    int ACCOUNT_BYTES = 300;
    long OPENING_BALANCE = 1_000;

    /**
     * One round's figures. A time runs from the call until the transfer is known to be durable.
     *
     * @param inFlight how many transfers were under way at once; for PostgreSQL, its connections
     * @param cpuMicros for each transfer, in the server and the client together; null if it was not measured
     */
    record Figures(
            long perSecond,
            double p50Ms,
            double p99Ms,
            int inFlight,
            @Nullable Double cpuMicros,
            @Nullable Double serverCpuMicros) {
        static Figures of(Meter.Result result, int inFlight) {
            return new Figures(
                    result.savesPerSecond(),
                    result.medianMs(),
                    result.p99Ms(),
                    inFlight,
                    result.cpuMicrosPerSave(),
                    result.serverCpuMicrosPerSave());
        }
    }

    /** Warms up, measures, and throws unless the stored balances are those of the transfers that it counted. */
    Figures run(Round round, Duration spell);

    @Override
    void close();

    static void checkTotal(String side, long total) {
        if (total != ACCOUNTS * OPENING_BALANCE) {
            throw new UserError(
                    "%s has a total of %d, and began with %d".formatted(side, total, ACCOUNTS * OPENING_BALANCE));
        }
    }

    static void checkBalances(String side, long[] stored, long[] expected) {
        checkTotal(side, Arrays.stream(stored).sum());
        int wrong = Arrays.mismatch(stored, expected);
        if (wrong >= 0) {
            throw new UserError("%s has %d in account %d, where the transfers left %d"
                    .formatted(side, stored[wrong], wrong, expected[wrong]));
        }
    }
}
