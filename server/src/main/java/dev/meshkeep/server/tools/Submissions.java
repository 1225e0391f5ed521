package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.log.Hashes;
import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.versions.MessageBodies;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.server.http.Caller;
import io.javalin.http.Context;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A backend's messages, and what has become of them. */
final class Submissions {
    record Body(
            @Nullable String to,
            @Nullable String type,
            @Nullable Object body,
            long dueAt,
            @Nullable Integer version,
            @Nullable String idempotencyKey) {}

    private static final String HEADER = "Idempotency-Key";
    private static final long MAX_WAIT_MS = 30_000;

    /** In 2001. Any time in Unix seconds is less. */
    private static final long EARLIEST_DUE_MS = 1_000_000_000_000L;
    /** Each holds one of the server's threads. Any more are answered at once. */
    private static final int MAX_WAITERS = 96;
    /** Far above the JSON of the largest body. */
    private static final int MAX_JSON_BYTES = 16 * Limits.MAX_BODY_BYTES;

    private final Toolbox tools;
    private final Semaphore waiters = new Semaphore(MAX_WAITERS);

    Submissions(Toolbox tools) {
        this.tools = tools;
    }

    void send(Context request) throws IOException {
        Duration wait = waitOf(request);
        if (request.bodyAsBytes().length > MAX_JSON_BYTES)
            throw new IllegalArgumentException("the request is over the limit of %d bytes".formatted(MAX_JSON_BYTES));
        Body body = Inputs.body(request, Body.class);
        String key = idempotencyKeyOf(request, body);
        String to = Limits.checkKey("recipient's key", Inputs.required("to", body.to()));
        String type = Limits.checkKey("message type", Inputs.required("type", body.type()));
        if (body.dueAt() != 0 && body.dueAt() < EARLIEST_DUE_MS)
            throw new IllegalArgumentException(
                    "dueAt is %d, which is long ago; it takes Unix milliseconds".formatted(body.dueAt()));
        byte[] digest = Hashes.sha256()
                .digest(RecordJson.MAPPER.writeValueAsBytes(
                        canonical(Arrays.asList(to, type, body.dueAt(), body.body()))));
        ByteBuffer blob = tools.declaredSchemas()
                .read(catalog -> MessageBodies.encode(type, body.version(), body.body(), catalog));
        request.json(viewAfter(
                wait,
                run(Messages.submit(
                        key,
                        to,
                        type,
                        blob,
                        body.dueAt(),
                        digest,
                        Caller.of(request).name()))));
    }

    void outcome(Context request) {
        Duration wait = waitOf(request);
        tools.declaredSchemas().refreshed();
        Optional<StoredMessage> stored =
                run(Messages.outcome(Inputs.required("idempotencyKey", request.queryParam("idempotencyKey"))));
        request.json(RecordJson.MAPPER
                .createObjectNode()
                .set("message", stored.map(found -> viewAfter(wait, found)).orElse(null)));
    }

    private ObjectNode viewAfter(Duration wait, StoredMessage stored) {
        StoredMessage now = stored;
        if (waiters.tryAcquire()) {
            try {
                now = run(Messages.settled(stored, wait));
            } finally {
                waiters.release();
            }
        }
        return new MessageViews(tools.declaredSchemas()::stateOf).of(now);
    }

    private <T> T run(Procedure<T> procedure) {
        return Procedures.run(procedure, tools.requester());
    }

    private static String idempotencyKeyOf(Context request, Body body) {
        String header = request.header(HEADER);
        if (header == null)
            return Inputs.required("an " + HEADER + " header, or the field idempotencyKey", body.idempotencyKey());
        if (!header.matches("[ -~]*"))
            throw new IllegalArgumentException("a header takes only ASCII; use the field idempotencyKey");
        if (body.idempotencyKey() != null && !header.equals(body.idempotencyKey()))
            throw new IllegalArgumentException("the header and the body name different idempotency keys");
        return header;
    }

    private static Duration waitOf(Context request) {
        long waitMs = request.queryParamAsClass("waitMs", Long.class).getOrDefault(0L);
        if (waitMs < 0 || waitMs > MAX_WAIT_MS)
            throw new IllegalArgumentException("waitMs must be from 0 to %d, not %d".formatted(MAX_WAIT_MS, waitMs));
        return Duration.ofMillis(waitMs);
    }

    /** The same for JSON that differs only in the order of its fields, or in how a number is spelt. */
    private static @Nullable Object canonical(@Nullable Object value) {
        if (value instanceof List<?> list)
            return list.stream().map(Submissions::canonical).toList();
        if (value instanceof Number number && Double.isFinite(number.doubleValue()))
            return new BigDecimal(number.toString()).stripTrailingZeros();
        if (!(value instanceof Map<?, ?> map)) return value;
        Map<String, @Nullable Object> sorted = new TreeMap<>();
        map.forEach((name, field) -> sorted.put(String.valueOf(name), canonical(field)));
        return sorted;
    }
}
