package dev.meshkeep.server.data;

import dev.meshkeep.history.replay.Erasures;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds erased keys in what is said of an admin action. Only their hashes are known, so it tries each stretch where a route puts
 * a key: {@code KEY, forced: reason}, {@code entity 'KEY' to TIME} and {@code ID to KEY}. A key may hold those marks itself.
 */
public final class ErasedKeys {
    private static final Pattern BEFORE = Pattern.compile("^|(?<=^entity ')|(?<= to )");
    private static final Pattern AFTER = Pattern.compile("(?=, forced|: |' to )|\\z");

    private ErasedKeys() {}

    /** What stands for an erased key. */
    public static String nameOf(String key) {
        return "the key whose SHA-256 is " + Erasures.hashOf(key);
    }

    /** The detail of an action at some time, without the keys that have been erased since. */
    public static String removeFrom(String detail, long atMs, Erasures erasures) {
        List<Integer> ends = positionsOf(AFTER, detail);
        for (int start : positionsOf(BEFORE, detail)) {
            for (int end : ends) {
                if (end <= start) continue;
                String key = detail.substring(start, end);
                if (erasures.cover(key, atMs))
                    return detail.substring(0, start) + nameOf(key) + removeFrom(detail.substring(end), atMs, erasures);
            }
        }
        return detail;
    }

    private static List<Integer> positionsOf(Pattern mark, String text) {
        return mark.matcher(text).results().map(MatchResult::start).toList();
    }
}
