package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.Report;
import java.time.Duration;

/**
 * A worker's last heartbeat. A game whose tick throws closes its worker on the way out, as one that means to leave does.
 * Where a container may be to blame, both sides therefore wait a moment, to see whether the game's thread dies.
 */
public final class Farewells {
    public static final Duration DOUBT = Duration.ofMillis(300);

    private static final int MAX_FAILURE_CHARS = 160;

    private Farewells() {}

    public static boolean isDoubtful(Heartbeat heartbeat) {
        Report report = heartbeat.getReport();
        return heartbeat.getPhase() == Phase.LEFT
                && heartbeat.getFailure().isEmpty()
                && report != null
                && !report.getUnproven().isEmpty();
    }

    public static String describe(Throwable thrown) {
        String text = thrown.toString();
        return text.length() <= MAX_FAILURE_CHARS ? text : text.substring(0, MAX_FAILURE_CHARS) + "...";
    }
}
