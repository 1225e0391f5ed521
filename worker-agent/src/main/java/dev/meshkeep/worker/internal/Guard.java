package dev.meshkeep.worker.internal;

import org.jspecify.annotations.Nullable;

/** Keeps the agent to the game's thread, and out of reach while an atomic save is half made. */
final class Guard {
    private @Nullable Thread gameThread;
    private boolean mutating;
    private boolean polling;

    void checkThread() {
        Thread current = Thread.currentThread();
        if (current.equals(gameThread)) return;
        if (gameThread != null && gameThread.isAlive()) {
            throw new IllegalStateException(
                    "the worker belongs to the thread '%s', and was called from '%s'; queue the call for the game's loop"
                            .formatted(gameThread.getName(), current.getName()));
        }
        gameThread = current;
    }

    void check() {
        checkThread();
        if (mutating) {
            throw new IllegalStateException(
                    "the worker cannot be used inside an atomic save; spawn and destroy through the mutation's argument");
        }
    }

    /** Whether a call of the game comes from one of its callbacks. */
    boolean isPolling() {
        return polling;
    }

    void setPolling(boolean now) {
        polling = now;
    }

    void whileMutating(Runnable mutation) {
        mutating = true;
        try {
            mutation.run();
        } finally {
            mutating = false;
        }
    }
}
