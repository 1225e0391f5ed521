package dev.meshkeep.worker;

import org.jspecify.annotations.Nullable;

/** Something that the mesh could not do, through no mistake in the call. */
public final class MeshException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong. */
    public enum Kind {
        /** The worker was declared dead, or shut down, before the verdict. A write may or may not have been stored. */
        INTERRUPTED,
        /** The worker is not a member of the mesh now. Try again once {@link Health#isMember}. */
        NOT_JOINED,
        /** Too much waits to be sent, and the call changed nothing. Try again once {@link Health#hasRoom}. */
        BACKLOG_FULL,
        TIMED_OUT,
        CANCELLED,
        /** There is no record with that key. */
        NO_RECORD,
        /** The record is of another type, or this build cannot read it. It stays in the store as it is. */
        UNREADABLE,
        /** An entity left this worker before the callback that uses it ran. The call changed nothing. */
        NOT_HELD,
        /** An entity cannot be saved, a query was refused, or the game's own code threw. See the cause. */
        FAILED,
        /** The service cannot answer a query now. Try again. */
        UNAVAILABLE,
        /** A message that was asked took no effect. */
        RETURNED,
        /** A key cannot be reserved, because it has a record or somebody is creating one. */
        TAKEN
    }

    private final Kind kind;

    public MeshException(Kind kind, String message) {
        this(kind, message, null);
    }

    public MeshException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
