package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.Version;
import java.util.List;

/** Somewhere that keeps earlier versions of entities. */
public interface Versions {
    /** {@code kafka}, {@code postgres} or {@code snapshots}. */
    String source();

    /** The earliest moment at which it can show the world exactly, in Unix milliseconds. */
    long keptSince();

    /** The newest versions of one key up to a time, newest first. */
    List<Version> versionsOf(String key, long untilMs, int limit);
}
