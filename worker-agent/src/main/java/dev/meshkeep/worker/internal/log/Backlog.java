package dev.meshkeep.worker.internal.log;

import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.link.Link;

/** Says what may still be written, by how far the mesh is behind. This is what bounds the worker's memory. */
public final class Backlog {
    /** With verdicts later than this, an entity that is frozen for a handover would be missed. */
    private static final long HANDOVER_LAG_NANOS = 2_000_000_000L;

    private final FrameClock clock;
    private final Outbox outbox;
    private final Promises promises;
    private final Link link;
    private final long maxBacklogBytes;
    private final long timeoutNanos;

    public Backlog(
            FrameClock clock, Outbox outbox, Promises promises, Link link, long maxBacklogBytes, long timeoutNanos) {
        this.clock = clock;
        this.outbox = outbox;
        this.promises = promises;
        this.link = link;
        this.maxBacklogBytes = maxBacklogBytes;
        this.timeoutNanos = timeoutNanos;
    }

    public boolean isCutOff() {
        return clock.nowNanos() - link.lastContactNanos() > timeoutNanos;
    }

    public boolean mayHandOver() {
        return !isCutOff() && hasRoomForCheckpoints() && outbox.verdictLagNanos(clock.nowNanos()) < HANDOVER_LAG_NANOS;
    }

    /** Checkpoints take only half of the backlog, which leaves room for what the game asks for by name. */
    public boolean hasRoomForCheckpoints() {
        return outbox.backlogBytes() < maxBacklogBytes / 2;
    }

    /** Releases may go half as far again, or a game that keeps its backlog full would keep its entities from the others. */
    public boolean hasRoomForReleases() {
        return outbox.backlogBytes() - maxBacklogBytes < maxBacklogBytes / 2;
    }

    public boolean hasRoom() {
        return outbox.backlogBytes() + 256L * promises.count() < maxBacklogBytes;
    }

    public void requireRoom() {
        if (!hasRoom()) {
            throw new MeshException(
                    MeshException.Kind.BACKLOG_FULL,
                    "%d bytes wait for the mesh, which is the limit; try again when health().hasRoom()"
                            .formatted(outbox.backlogBytes()));
        }
    }
}
