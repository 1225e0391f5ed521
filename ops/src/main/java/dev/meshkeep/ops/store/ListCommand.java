package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.tools.EntityViews;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code meshkeep list}. */
@Command(name = "list", description = "List entities in the order of their keys.")
public final class ListCommand extends StoreCommand implements Runnable {
    private static final int MAX_LIMIT = 100_000;

    @Option(names = "--scope", description = "Only this scope; '' is the public world.")
    private @Nullable String scope;

    @Option(names = "--container", description = "Only what stands in this container.")
    private @Nullable String container;

    @Option(names = "--carrier", description = "Only what rides in this entity.")
    private @Nullable String carrier;

    @Option(names = "--type", description = "Only this type.")
    private @Nullable String type;

    @Option(names = "--prefix", description = "Only keys that start so.")
    private @Nullable String prefix;

    @Option(names = "--after", paramLabel = "KEY", description = "Go on after this key.")
    private String after = "";

    @Option(names = "--limit", description = "The most to list (default: 100).")
    private int limit = 100;

    @Override
    public void run() {
        if (limit < 1 || limit > MAX_LIMIT)
            throw new UserError("--limit must be from 1 to %d; for more, use export".formatted(MAX_LIMIT));
        List<JsonNode> entities = new ArrayList<>();
        do {
            int wanted = Math.min(limit - entities.size(), EntityViews.MAX_LISTED);
            JsonNode page = read(
                    "entities",
                    given(
                            "scope",
                            scope,
                            "container",
                            container,
                            "carrier",
                            carrier,
                            "type",
                            type,
                            "prefix",
                            prefix,
                            "after",
                            after,
                            "limit",
                            wanted));
            page.path("entities").forEach(entities::add);
            after = page.path("after").asText();
        } while (!after.isEmpty() && entities.size() < limit);
        output.result(given("entities", entities, "after", after), out -> {
            EntityTables.list(entities, out);
            if (!after.isEmpty()) say(out, "There may be more; pass --after with the key %s", after);
        });
    }
}
