package dev.meshkeep.cache.store;

import java.util.regex.Pattern;

/** A key that the protocol allows. Stores take nothing else, so no other text reaches a path or a query. */
public record CacheKey(String text) {
    static final int MAX_LENGTH = 200;

    private static final Pattern ALLOWED = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:-]{0," + (MAX_LENGTH - 1) + "}");
    private static final int QUOTED_LENGTH = 60;

    /** Throws an {@link IllegalArgumentException}, whose message is safe to log, for a key that is not allowed. */
    public CacheKey {
        if (!ALLOWED.matcher(text).matches()) {
            throw new IllegalArgumentException(("'%s' is not a cache key: use 1 to %d characters from A-Z, a-z, 0-9,"
                            + " '.', '_', '-' and ':', starting with a letter or digit")
                    .formatted(printable(text), MAX_LENGTH));
        }
    }

    private static String printable(String text) {
        String start = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
        return start.replaceAll("[^ -~]", "?");
    }

    @Override
    public String toString() {
        return text;
    }
}
