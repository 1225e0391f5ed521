package dev.meshkeep.ops.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the key that a mistyped one was meant to be. */
final class Spelling {
    private Spelling() {}

    static String nearest(String typed, Collection<String> keys) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return keys.stream()
                .sorted()
                .min(Comparator.comparingDouble(key ->
                        (double) distance(lower, key.toLowerCase(Locale.ROOT)) / (lower.length() + key.length())))
                .orElseThrow();
    }

    /** Levenshtein's distance. */
    static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
