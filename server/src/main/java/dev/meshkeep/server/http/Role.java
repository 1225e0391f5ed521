package dev.meshkeep.server.http;

import java.util.Locale;

/** What a caller may do. Each role includes those before it. */
public enum Role {
    /** Needs no token: the health probes and the dashboard's static files. */
    ANYONE,
    READ,
    /** For a backend, such as a shop. */
    SEND,
    WORKER,
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
