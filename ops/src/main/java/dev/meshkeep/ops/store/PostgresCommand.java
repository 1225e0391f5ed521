package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code meshkeep postgres}. */
@Command(
        name = "postgres",
        description = "Watch or rebuild the PostgreSQL projection.",
        subcommands = {PostgresCommand.Status.class, PostgresCommand.Rebuild.class})
public final class PostgresCommand {
    private static void print(JsonNode status, PrintWriter out) {
        StoreCommand.say(
                out,
                "The projection is %s, about %s records behind.",
                status.path("state").asText(),
                status.path("behind"));
        if (!status.path("problem").asText().isEmpty())
            StoreCommand.say(out, "%s", status.path("problem").asText());
    }

    @Command(name = "status", description = "Show how far the projection is behind.")
    static final class Status extends StoreCommand implements Runnable {
        @Override
        public void run() {
            JsonNode status = read("status", Map.of()).path("postgres");
            if (status.isNull()) throw new UserError("the service has no database");
            output.result(status, out -> print(status, out));
        }
    }

    @Command(name = "rebuild", description = "Empty the projection, and have it built again from Kafka.")
    static final class Rebuild extends StoreCommand implements Runnable {
        @Mixin
        private Confirmation confirmation;

        @Override
        public void run() {
            confirmation.require(() -> "whatever PostgreSQL has and Kafka lacks will be gone", "rebuild");
            JsonNode status = write("postgres/rebuild", Map.of());
            output.result(status, out -> print(status, out));
        }
    }
}
