package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.KeyRow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a write may change a record. The sender is known to be alive. */
public final class EpochRule {
    /** In an edit: the stored epoch, or any version. */
    public static final long ANY = -1;

    private EpochRule() {}

    /** A save, delete, handover or release by a worker. */
    public static Verdict judge(@Nullable Header stored, long sender, long epoch, long sequence) {
        if (stored == null) return Verdict.NO_RECORD;
        if (epoch < stored.epoch()) return Verdict.STALE_EPOCH;
        if (stored.deleted()) return Verdict.NO_RECORD;
        if (stored.holder() != sender || epoch != stored.epoch()) return Verdict.NOT_THE_HOLDER;
        return sequence > stored.sequence() ? Verdict.ACCEPTED : Verdict.SUPERSEDED;
    }

    /** A create needs a key that is reserved for the sender, or a generated one, which nobody has used. */
    public static Verdict judgeCreate(
            @Nullable Header stored, @Nullable KeyRow queue, long sender, long epoch, long sequence) {
        if (queue != null && queue.getReservedFor() != 0) {
            boolean mine = queue.getReservedFor() == sender && queue.getReservedEpoch() == epoch;
            return mine ? Verdict.ACCEPTED : Verdict.NOT_RESERVED;
        }
        if (stored == null) return epoch == 1 ? Verdict.ACCEPTED : Verdict.NOT_RESERVED;
        return judge(stored, sender, epoch, sequence) == Verdict.SUPERSEDED ? Verdict.SUPERSEDED : Verdict.NOT_RESERVED;
    }

    /** A tool's write needs at least the stored epoch. A deleted key starts afresh. */
    static Verdict judgeEpochOf(Edit edit, @Nullable Header stored) {
        boolean isStale =
                stored != null && !stored.deleted() && edit.getEpoch() != ANY && edit.getEpoch() < stored.epoch();
        return isStale ? Verdict.STALE_EPOCH : Verdict.ACCEPTED;
    }

    /**
     * Compare-and-set, and no writing over what a worker has saved since the sender read the record. A game that speaks HTTP
     * never reads again, so other tools' versions do not count against it.
     *
     * @param lastChange why the stored version was written
     */
    static Verdict judgeVersionOf(Edit edit, @Nullable Header stored, Supplier<Change> lastChange) {
        long version = stored == null || stored.deleted() ? 0 : stored.version();
        if (edit.getExpectedVersion() != ANY && edit.getExpectedVersion() != version) return Verdict.VERSION_CONFLICT;
        if (stored == null || edit.getSeenVersion() == 0 || edit.getSeenVersion() == version) return Verdict.ACCEPTED;
        // Only a worker's write leaves a sequence number, which then lasts as long as the epoch.
        boolean isWorkersEpoch = stored.sequence() != 0;
        boolean missedPlay = stored.deleted()
                ? isWorkersEpoch
                : (isWorkersEpoch && edit.getEpoch() <= stored.epoch()) || lastChange.get() != Change.EDITED;
        return missedPlay ? Verdict.VERSION_CONFLICT : Verdict.ACCEPTED;
    }

    static String describe(@Nullable Header stored) {
        if (stored == null) return "there is no record";
        return stored.deleted()
                ? "it was deleted at epoch %d".formatted(stored.epoch())
                : "the record is at epoch %d, version %d".formatted(stored.epoch(), stored.version());
    }
}
