package dev.meshkeep.cache.http;

/** The names that both ends of the protocol use. */
public final class Protocol {
    public static final String TOKEN_HEADER = "X-Nebula-Token";
    public static final String CHECKSUM_HEADER = "X-Nebula-Checksum";

    /** Followed by the key. */
    public static final String OBJECTS = "/cache/";

    public static final String LEASE = "/api/cache/lease";
    public static final String RELEASE = "/api/cache/release";
    public static final String VERIFY = "/api/cache/verify";

    private Protocol() {}
}
