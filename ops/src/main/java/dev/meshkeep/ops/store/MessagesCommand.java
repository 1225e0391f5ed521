package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.settings.Kinds;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep messages}. */
@Command(
        name = "messages",
        description = "List, retry and discard dead letters, and see what has become of a message.",
        subcommands = {
            MessagesCommand.Listing.class,
            MessagesCommand.Outcome.class,
            MessagesCommand.Retry.class,
            MessagesCommand.Discard.class
        })
public final class MessagesCommand {
    static final String PATH = "/api/messages";

    /** The {@code --wait} option, as a mixin. */
    static final class Waiting {
        @Option(
                names = "--wait",
                paramLabel = "TIME",
                description = "Wait until it is handled or has failed, such as 10s; at most 30s.")
        private String time = "0s";

        long millis() {
            try {
                return Kinds.DURATION.parser().apply(time).toMillis();
            } catch (IllegalArgumentException e) {
                throw new UserError("--wait: " + e.getMessage(), e);
            }
        }
    }

    /** Exits with 1 if the message took no effect. */
    static int report(JsonNode message, Output output) {
        output.result(message, out -> {
            StoreCommand.say(
                    out,
                    "The %s to %s is %s.",
                    message.path("type").asText(),
                    message.path("to").asText(),
                    EntityTables.stateOf(message));
            if (message.hasNonNull("answer")) StoreCommand.say(out, "Its answer: %s", message.path("answer"));
        });
        return message.path("state").asText().matches("dead|discarded") ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    /** The dead letters or, given a recipient, all that waits for it. */
    private static Stream<JsonNode> all(ServiceClient client, @Nullable String to) {
        Function<String, JsonNode> page = after -> client.get(ServiceClient.withQuery(
                to == null ? PATH + "/dead" : PATH, StoreCommand.given("to", to, "after", after)));
        return Stream.iterate(page.apply(""), last -> !last.isMissingNode(), last -> {
                    String after = last.path("after").asText();
                    return after.isEmpty() ? MissingNode.getInstance() : page.apply(after);
                })
                .flatMap(one -> one.path("messages").valueStream());
    }

    @Command(name = "list", description = "Show the dead letters, or what waits for one entity.")
    static final class Listing extends StoreCommand implements Runnable {
        private static final int MAX_LISTED = 100_000;

        @Option(
                names = "--to",
                paramLabel = "KEY",
                description = "Show this entity's messages, timers and dead letters.")
        private @Nullable String to;

        @Option(names = "--limit", description = "The most to show (default: ${DEFAULT-VALUE}).")
        private int limit = 100;

        @Override
        public void run() {
            if (limit < 1 || limit > MAX_LISTED) throw new UserError("--limit must be from 1 to " + MAX_LISTED);
            List<JsonNode> found = all(service.client(), to).limit(limit + 1L).toList();
            List<JsonNode> shown = found.subList(0, Math.min(limit, found.size()));
            output.result(Map.of("messages", shown, "more", found.size() > limit), out -> {
                EntityTables.messages(shown, out);
                if (found.size() > limit) out.println("There are more; pass --limit.");
            });
        }
    }

    @Command(name = "outcome", description = "Show what has become of a message that a backend or `send` sent.")
    static final class Outcome extends StoreCommand implements Callable<Integer> {
        @Parameters(paramLabel = "IDEMPOTENCY_KEY")
        private String key;

        @Mixin
        private Waiting waiting;

        @Override
        public Integer call() {
            JsonNode message = service.client()
                    .get(ServiceClient.withQuery(
                            PATH + "/outcome", Map.of("idempotencyKey", key, "waitMs", waiting.millis())))
                    .path("message");
            if (message.isNull())
                throw new UserError("no message is stored with the idempotency key " + Table.printable(key));
            return report(message, output);
        }
    }

    /** A decision about one message, or about every dead letter of a type. */
    abstract static class Decision extends StoreCommand {
        @Parameters(
                index = "0",
                arity = "0..1",
                paramLabel = "TO",
                description = "Its recipient, as `messages list` shows it.")
        private @Nullable String to;

        @Parameters(index = "1", arity = "0..1", paramLabel = "ID")
        private @Nullable String id;

        @Option(
                names = "--type",
                paramLabel = "TYPE",
                description = "In place of one message: every dead letter of this type.")
        private @Nullable String type;

        void checkArguments() {
            if (type == null ? id == null : to != null)
                throw new UserError("pass either a recipient and an id, or --type");
        }

        void carryOut(String route, String done) {
            ServiceClient client = service.client();
            Stream<Map<String, Object>> chosen = type == null
                    ? Stream.of(given("to", to, "id", id))
                    : all(client, null)
                            .filter(message -> message.path("type").asText().equals(type))
                            .map(message -> given("to", message.path("to"), "id", message.path("id")));
            long count = chosen.mapToLong(message -> {
                        client.post(PATH + route, message);
                        return 1;
                    })
                    .sum();
            output.result(Map.of("count", count), out -> say(out, "%s %d.", done, count));
        }
    }

    @Command(name = "retry", description = "Put dead letters back into their recipients' mailboxes.")
    static final class Retry extends Decision implements Runnable {
        @Override
        public void run() {
            checkArguments();
            carryOut("/retry", "Retried");
        }
    }

    @Command(
            name = "discard",
            description = "Give up dead letters, a timer, or a message for an entity that is not in play.")
    static final class Discard extends Decision implements Runnable {
        @Mixin
        private Confirmation confirmation;

        @Override
        public void run() {
            checkArguments();
            confirmation.require(() -> "whatever such a message holds will be gone", "discard");
            carryOut("/discard", "Discarded");
        }
    }
}
