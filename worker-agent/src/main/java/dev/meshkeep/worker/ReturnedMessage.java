package dev.meshkeep.worker;

/** The handling of a message that took no effect, and has come back. Its {@link #sender} is the recipient that it had. */
public interface ReturnedMessage extends Handling {
    /** Why a message comes back. */
    enum Cause {
        /** Its handler threw three times. */
        FAILED,
        /** Its handler {@linkplain Handling#refuse refused} it. */
        REFUSED,
        /** The key has no record, or was deleted before the message was handled. */
        NO_RECIPIENT,
        /** No build gives the recipient's type a handler for it. */
        NO_HANDLER,
        MAILBOX_FULL,
        /** Three workers in a row died while it was next. */
        CRASHED,
        /** It was a timer, and was {@linkplain Together#cancel cancelled} in time. */
        CANCELLED
    }

    Cause cause();

    /** The cause in words. */
    String detail();
}
