package dev.meshkeep.lab.simulation;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the simulated game throws on purpose. Never a {@link RuntimeException}, which is the easy case. */
final class Bug {
    private static final String MARK = "a bug of the game";

    private Bug() {}

    static void strike(long luck) {
        Bug.<RuntimeException>sneak(luck % 2 == 0 ? new NoClassDefFoundError(MARK) : new IOException(MARK));
    }

    static boolean isBehind(@Nullable Throwable thrown) {
        return thrown != null && (MARK.equals(thrown.getMessage()) || isBehind(thrown.getCause()));
    }

    @SuppressWarnings("unchecked") // As Kotlin and Lombok do.
    private static <T extends Throwable> void sneak(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
