package dev.meshkeep.worker;

import java.util.concurrent.locks.LockSupport;

/** Holds the JVM's exit back while the game's loop drains its worker and closes it. */
final class ExitHook {
    /** A loop that has not polled for this long is not going to: it may be the one that called exit. */
    private static final long STILL_NANOS = 3_000_000_000L;

    private ExitHook() {}

    static void install(AgentFactory.Started agent) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> awaitDrain(agent), "meshkeep-exit"));
    }

    private static void awaitDrain(AgentFactory.Started agent) {
        agent.requestDrain();
        while (!agent.isClosed() && System.nanoTime() - agent.busyUntilNanos() < STILL_NANOS) {
            LockSupport.parkNanos(10_000_000);
        }
    }
}
