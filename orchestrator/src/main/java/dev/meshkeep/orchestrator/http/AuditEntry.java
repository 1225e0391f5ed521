package dev.meshkeep.orchestrator.http;

import io.javalin.http.Context;
import java.util.Optional;

/**
 * An admin action, whether it succeeded or not.
 *
 * @param at Unix milliseconds
 * @param action the method, path and query
 * @param detail what the handler said of it
 * @param status the HTTP status of the answer
 */
public record AuditEntry(long at, String caller, String address, String action, String detail, int status) {
    private static final String DETAIL = AuditEntry.class.getName();

    /** Puts a request into the audit trail, with what it did that its path does not show. */
    public static void describe(Context request, String detail) {
        request.attribute(DETAIL, detail);
    }

    static Optional<AuditEntry> of(Context answered) {
        String query = answered.queryString() == null ? "" : "?" + answered.queryString();
        return Optional.<String>ofNullable(answered.attribute(DETAIL))
                .map(detail -> new AuditEntry(
                        System.currentTimeMillis(),
                        Caller.of(answered).name(),
                        answered.ip(),
                        answered.method() + " " + answered.path() + query,
                        detail,
                        answered.statusCode()));
    }
}
