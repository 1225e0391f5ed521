package dev.meshkeep.worker.internal.log;

import dev.meshkeep.schemas.event.IntentsDone;
import dev.meshkeep.worker.internal.game.FrameClock;

/** The requests that an incarnation sends for the log's own sake. */
public final class Housekeeping {
    /** An intent that is done before the store's next commit never reaches its disk. */
    private static final long INTENTS_DONE_NANOS = 25_000_000;

    /** A lost reply shows only at the next one, which an idle worker would otherwise never get. */
    private static final long PING_NANOS = 10_000_000_000L;

    private final FrameClock clock;
    private final Outbox outbox;
    private long doneThrough;
    private long doneNanos;
    private long pingedNanos;

    public Housekeeping(FrameClock clock, Outbox outbox) {
        this.clock = clock;
        this.outbox = outbox;
        doneNanos = clock.exactNanos();
        pingedNanos = doneNanos;
    }

    public void run() {
        long nowNanos = clock.nowNanos();
        if (outbox.lastAtomicSequence() > doneThrough && nowNanos - doneNanos >= INTENTS_DONE_NANOS) {
            doneNanos = nowNanos;
            long through = outbox.acknowledgedThrough();
            if (through > doneThrough) outbox.addTo(outbox.home(), new IntentsDone(through));
            doneThrough = Math.max(doneThrough, through);
        }
        if (nowNanos - pingedNanos >= PING_NANOS) {
            pingedNanos = nowNanos;
            outbox.ping();
        }
    }
}
