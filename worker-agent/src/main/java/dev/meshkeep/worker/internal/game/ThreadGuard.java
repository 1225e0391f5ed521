package dev.meshkeep.worker.internal.game;

import org.jspecify.annotations.Nullable;

/** Keeps the agent to the game's thread, and out of reach while an atomic save is half made. */
public final class ThreadGuard {
    private @Nullable Thread gameThread;
    private boolean mutating;
    private boolean polling;

    public void checkThread() {
        Thread current = Thread.currentThread();
        if (current.equals(gameThread)) return;
        if (gameThread != null && gameThread.isAlive()) {
            throw new IllegalStateException(
                    "the worker belongs to the thread '%s', and was called from '%s'; queue the call for the game's loop"
                            .formatted(gameThread.getName(), current.getName()));
        }
        gameThread = current;
    }

    public void check() {
        checkThread();
        if (mutating) {
            throw new IllegalStateException(
                    "the worker cannot be used inside an atomic save; spawn and destroy through the mutation's argument");
        }
    }

    /** Whether a call of the game comes from one of its callbacks. */
    public boolean isPolling() {
        return polling;
    }

    public void setPolling(boolean now) {
        polling = now;
    }

    public void whileMutating(Runnable mutation) {
        mutating = true;
        try {
            mutation.run();
        } finally {
            mutating = false;
        }
    }
}
