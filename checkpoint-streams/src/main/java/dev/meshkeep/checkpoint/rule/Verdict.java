package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.Refusal;
import org.jspecify.annotations.Nullable;

/** What becomes of a write. */
public enum Verdict {
    ACCEPTED(null),
    /** The record already has this write, or a later one from the same holder. Acknowledged, and not applied. */
    SUPERSEDED(null),
    STALE_EPOCH(Refusal.STALE_EPOCH),
    NOT_THE_HOLDER(Refusal.NOT_THE_HOLDER),
    NO_RECORD(Refusal.NO_RECORD),
    NOT_RESERVED(Refusal.NOT_RESERVED),
    VERSION_CONFLICT(Refusal.VERSION_CONFLICT);

    private final @Nullable Refusal refusal;

    Verdict(@Nullable Refusal refusal) {
        this.refusal = refusal;
    }

    /** What the sender is told, or null if the write is acknowledged. */
    @Nullable
    Refusal refusal() {
        return refusal;
    }
}
