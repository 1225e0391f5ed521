package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.tools.EntityViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep list}. */
@Command(name = "list", description = "List entities, in the order of their keys or by their fields.")
public final class ListCommand extends StoreCommand implements Runnable {
    private static final int MAX_LIMIT = 100_000;

    @Mixin
    private FilterOptions filter;

    @Option(
            names = "--sort",
            paramLabel = "FIELDS",
            description = "Sort by fields; a minus means descending, as in -gold,name.")
    private @Nullable String sort;

    @Option(
            names = "--after",
            paramLabel = "KEY",
            description = "Go on after this key or, when sorting, where a list has ended.")
    private String after = "";

    @Option(names = "--limit", description = "The most to list (default: 100).")
    private int limit = 100;

    @Override
    public void run() {
        if (limit < 1 || limit > MAX_LIMIT)
            throw new UserError("--limit must be from 1 to %d; for more, use export".formatted(MAX_LIMIT));
        List<JsonNode> entities = new ArrayList<>();
        long unreadable = 0;
        long notUpgraded = 0;
        do {
            Map<String, Object> parameters = filter.asParameters();
            parameters.putAll(given(
                    "sort", sort, "after", after, "limit", Math.min(limit - entities.size(), EntityViews.MAX_LISTED)));
            JsonNode page = read("entities", parameters);
            unreadable = Math.max(unreadable, page.path("unreadable").asLong());
            notUpgraded = Math.max(notUpgraded, page.path("notUpgraded").asLong());
            page.path("entities").forEach(entities::add);
            after = page.path("after").asText();
        } while (!after.isEmpty() && entities.size() < limit);
        if (unreadable > 0)
            output.progress(
                    "At least %d entities were left out, since their state cannot be read.".formatted(unreadable));
        if (notUpgraded > 0) output.progress(notUpgraded(notUpgraded));
        output.result(
                given("entities", entities, "after", after, "unreadable", unreadable, "notUpgraded", notUpgraded),
                out -> {
                    EntityTables.list(entities, out);
                    if (!after.isEmpty())
                        say(out, "There may be more; pass --after with %s%s", sort == null ? "the key " : "", after);
                });
    }

    static String notUpgraded(long count) {
        return "At least %d entities of the type are not yet upgraded, and were judged by their values as saved."
                .formatted(count);
    }
}
