package dev.meshkeep.ops.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep send}. */
@Command(
        name = "send",
        description = "Send an entity a message, which it handles exactly once, wherever and whenever it is in play.")
public final class SendCommand extends StoreCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "KEY")
    private String to;

    @Parameters(index = "1", paramLabel = "TYPE", description = "A message type that a worker has declared.")
    private String type;

    @Parameters(index = "2", paramLabel = "JSON", arity = "0..1", description = "The body (default: {}).")
    private String body = "{}";

    @Option(
            names = "--idempotency-key",
            paramLabel = "TEXT",
            description = "Makes a repeat of this command harmless. By default, a new one.")
    private String key = UUID.randomUUID().toString();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = Times.class,
            description = "Deliver it no sooner: 2031-05-04T12:00:00Z or with another offset, or Unix milliseconds.")
    private long dueAtMs;

    @Mixin
    private MessagesCommand.Waiting waiting;

    @Override
    public Integer call() {
        JsonNode json;
        try {
            json = Json.parse(body);
        } catch (JsonProcessingException e) {
            throw new UserError("the body is not JSON: " + e.getOriginalMessage(), e);
        }
        // Before the call, since whoever must repeat it will have had no answer.
        output.progress("The idempotency key is " + Table.printable(key));
        JsonNode message = service.client()
                .post(
                        ServiceClient.withQuery(MessagesCommand.PATH, Map.of("waitMs", waiting.millis())),
                        Map.of("to", to, "type", type, "body", json, "dueAt", dueAtMs, "idempotencyKey", key));
        return MessagesCommand.report(message, output);
    }
}
