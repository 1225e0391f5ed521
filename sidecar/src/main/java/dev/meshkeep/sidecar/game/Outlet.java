package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.protocol.Convert;
import dev.meshkeep.sidecar.protocol.Converted;

/** The way to a game. */
public interface Outlet {
    /** Queues the body of an event. It neither blocks nor throws. */
    void tell(Object event);

    /** Sends a request, and waits for the game's answer. Throws a {@link Hangup} if none can come. */
    Converted convert(Convert request);

    /** Has the worker polled soon. Any thread may call. */
    void wake();
}
