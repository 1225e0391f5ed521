package dev.meshkeep.server.store;

import dev.meshkeep.schemas.event.Refused;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs refused writes, since Nebula's client does not look at them. Safe on any thread. */
final class RefusalLog {
    static final int LINES_PER_MINUTE = 100;

    private static final Logger LOG = LoggerFactory.getLogger(RefusalLog.class);
    private static final long MINUTE_NANOS = 60_000_000_000L;

    private final Set<String> said = new HashSet<>();
    private long minuteBeganNanos;
    private long leftOut;

    RefusalLog(long nowNanos) {
        minuteBeganNanos = nowNanos;
    }

    /**
     * Logs each key and cause once a minute, up to a limit.
     *
     * @param write what was asked, such as "save at epoch 3"
     */
    synchronized void add(String write, Refused refused, long nowNanos) {
        if (nowNanos - minuteBeganNanos >= MINUTE_NANOS) {
            if (leftOut > 0) LOG.warn("{} more refused writes were not logged", leftOut);
            minuteBeganNanos = nowNanos;
            leftOut = 0;
            said.clear();
        }
        if (said.size() == LINES_PER_MINUTE || !said.add(refused.getCause() + refused.getKey())) {
            leftOut++;
            return;
        }
        // The sender chose the key, and must not forge a line with it.
        String line = "Refused the %s of '%s', %s: %s"
                .formatted(write, refused.getKey(), refused.getCause(), refused.getDetail());
        LOG.warn("{}", line.replaceAll("\\p{Cc}", "?"));
    }
}
