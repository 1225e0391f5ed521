package dev.meshkeep.schemas.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds the key that a mistyped one was meant to be. */
public final class Spelling {
    private Spelling() {}

    public static String nearest(String typed, Collection<String> keys) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return keys.stream()
                .sorted()
                .min(Comparator.comparingDouble(key ->
                        (double) distance(lower, key.toLowerCase(Locale.ROOT)) / (lower.length() + key.length())))
                .orElseThrow();
    }

    /** Levenshtein's distance, but two neighbours that have changed places count as one slip. */
    static int distance(String from, String to) {
        int[][] costs = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    costs[i][j] = i + j;
                    continue;
                }
                int replaced = costs[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                costs[i][j] = Math.min(replaced, 1 + Math.min(costs[i - 1][j], costs[i][j - 1]));
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    costs[i][j] = Math.min(costs[i][j], costs[i - 2][j - 2] + 1);
                }
            }
        }
        return costs[from.length()][to.length()];
    }
}
