package dev.meshkeep.lab.simulation;

import org.jspecify.annotations.Nullable;

/** What a mesh promises. */
public enum Guarantee {
    ONE_WRITER,
    NOTHING_ACKNOWLEDGED_IS_LOST,
    NEVER_STALE,
    READS_ARE_COMPLETE,
    NOTHING_IS_STRANDED,
    DELETED_STAYS_DELETED,
    ALL_OR_NOTHING,
    THE_GAME_LOOP_IS_FREE,
    VERDICTS_FOLLOW_FROM_THE_LOG,
    VALUES_LOAD_AS_SAVED,
    DAMAGE_STAYS_WHERE_IT_BEGAN,
    MESSAGES_TAKE_EFFECT_ONCE;

    /** A broken guarantee. The game's error handler passes it on. */
    static final class Violation extends AssertionError {
        private static final long serialVersionUID = 1;

        Violation(String message) {
            super(message);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    void require(boolean holds, String otherwise, @Nullable Object... figures) {
        if (!holds) throw new Violation(this + ": " + otherwise.formatted(figures));
    }
}
