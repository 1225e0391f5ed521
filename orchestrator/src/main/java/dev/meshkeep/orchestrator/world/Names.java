package dev.meshkeep.orchestrator.world;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a container's id or scope may be. */
public final class Names {
    public static final int MAX_BYTES = 512;

    private Names() {}

    /**
     * Returns an id that is not empty and would pass as a {@link #scope}.
     *
     * @throws IllegalArgumentException naming what is wrong
     */
    public static String id(String id) {
        if (id.isEmpty()) throw new IllegalArgumentException("an id must not be empty");
        return check("an id", id);
    }

    /**
     * Returns a scope of at most 512 bytes of UTF-8, with no control characters.
     *
     * @throws IllegalArgumentException naming what is wrong
     */
    public static String scope(String scope) {
        return check("a scope", scope);
    }

    private static String check(String what, String name) {
        if (name.length() > MAX_BYTES || name.getBytes(UTF_8).length > MAX_BYTES) {
            throw new IllegalArgumentException(what + " has at most " + MAX_BYTES + " bytes of UTF-8");
        }
        if (name.codePoints().anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException(what + " must not hold control characters or half a surrogate pair");
        }
        return name;
    }
}
