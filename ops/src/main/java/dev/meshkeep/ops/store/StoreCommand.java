package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command that asks a running service. */
abstract class StoreCommand {
    static final String TOOLS = "/api/tools/";

    @Mixin
    ServiceOptions service;

    @Mixin
    Output output;

    /** Names and values in turn, without those whose value is null. */
    static Map<String, Object> given(@Nullable Object... pairs) {
        Map<String, Object> given = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            Object value = pairs[i + 1];
            if (value != null) given.put(String.valueOf(pairs[i]), value);
        }
        return given;
    }

    /** Prints a line that may hold a player's text. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    static void say(PrintWriter out, String format, Object... values) {
        out.println(Table.printable(format.formatted(values)));
    }

    JsonNode read(String route, Map<String, ?> parameters) {
        return service.client().get(ServiceClient.withQuery(TOOLS + route, parameters));
    }

    JsonNode write(String route, Map<String, ?> body) {
        return service.client().patient().post(TOOLS + route, body);
    }

    long storedEntities() {
        JsonNode status = service.client().get("/api/store/status");
        if (!status.path("connected").asBoolean())
            throw new UserError(
                    "the store cannot answer: " + status.path("reason").asText());
        return status.path("count").asLong();
    }
}
