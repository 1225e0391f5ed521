package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.Limits;

/** What a game says that its own code has thrown. */
final class GameException extends RuntimeException {
    private static final long serialVersionUID = 1;

    GameException(String what) {
        super(Limits.fitText(what), null, false, false);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The mesh quotes this, and a Java class would mislead there.
    public String toString() {
        return String.valueOf(getMessage());
    }
}
