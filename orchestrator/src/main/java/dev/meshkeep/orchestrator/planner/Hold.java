package dev.meshkeep.orchestrator.planner;

/** A request to leave a container, and all that is bound to it, where it is for {@code seconds} more. */
public record Hold(String container, double seconds) {
    /** The longest hold; a longer one is cut to this. */
    public static final double MAX_SECONDS = 120;

    public Hold {
        if (!(seconds >= 0)) {
            throw new IllegalArgumentException("a hold's seconds must be 0 or more");
        }
        seconds = Math.min(seconds, MAX_SECONDS);
    }
}
