package dev.meshkeep.server.http;

import io.javalin.http.Context;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * An admin action, whether it succeeded or not.
 *
 * @param at Unix milliseconds
 * @param action the method, path and query
 * @param detail what the handler said of it
 * @param status the HTTP status of the answer, or {@link #BEGUN}
 */
public record AuditEntry(long at, String caller, String address, String action, String detail, int status) {
    /** The status of the entry that is written before an action. It is HTTP's "Processing". */
    public static final int BEGUN = 102;

    private static final String DETAIL = AuditEntry.class.getName();
    private static final String TRAIL = DETAIL + ".trail";

    /** Puts a request into the audit trail, with what it did that its path does not show. */
    public static void describe(Context request, String detail) {
        request.attribute(DETAIL, detail);
    }

    /** Writes a request down, as described so far, before it acts. One that is killed half-way then leaves a trace. */
    public static void begin(Context request) {
        Consumer<AuditEntry> trail = request.attribute(TRAIL);
        if (trail != null) of(request, BEGUN).ifPresent(trail);
    }

    static void writeAheadTo(Consumer<AuditEntry> trail, Context request) {
        request.attribute(TRAIL, trail);
    }

    static Optional<AuditEntry> of(Context answered) {
        return of(answered, answered.statusCode());
    }

    private static Optional<AuditEntry> of(Context request, int status) {
        String query = request.queryString() == null ? "" : "?" + request.queryString();
        return Optional.<String>ofNullable(request.attribute(DETAIL))
                .map(detail -> new AuditEntry(
                        System.currentTimeMillis(),
                        Caller.of(request).name(),
                        request.ip(),
                        request.method() + " " + request.path() + query,
                        detail,
                        status));
    }
}
