package dev.meshkeep.cache.http;

/** The names that both ends of the protocol use. */
final class Protocol {
    static final String TOKEN_HEADER = "X-Nebula-Token";
    static final String CHECKSUM_HEADER = "X-Nebula-Checksum";

    /** Followed by the key. */
    static final String OBJECTS = "/cache/";

    static final String LEASE = "/api/cache/lease";
    static final String RELEASE = "/api/cache/release";
    static final String VERIFY = "/api/cache/verify";

    private Protocol() {}
}
