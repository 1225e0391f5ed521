package dev.meshkeep.ops.cache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.ops.cli.Table;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The parent of {@code meshkeep cache ...}, and those of its commands that move no object. */
@Command(
        name = "cache",
        description = "Read, fill and empty the shared cache of a running service.",
        subcommands = {
            GetCommand.class,
            PutCommand.class,
            CacheCommand.Evict.class,
            CacheCommand.Stats.class,
            CacheCommand.Clear.class
        })
public final class CacheCommand {
    @Command(name = "evict", description = "Remove one object, so that it is computed again.")
    static final class Evict implements Runnable {
        @Parameters(paramLabel = "KEY")
        private String key;

        @Mixin
        private ServiceOptions service;

        @Mixin
        private Output output;

        @Override
        public void run() {
            String path = ServiceClient.withQuery("/api/cache/evict", Map.of("key", new CacheKey(key)));
            JsonNode answer = service.client().post(path, Map.of());
            boolean evicted = answer.path("evicted").asBoolean();
            output.result(
                    answer, out -> out.println(evicted ? "Evicted " + key + "." : key + " was not in the cache."));
        }
    }

    @Command(name = "stats", description = "Show what the cache holds, and what it has done since the service started.")
    static final class Stats implements Runnable {
        @Mixin
        private ServiceOptions service;

        @Mixin
        private Output output;

        @Override
        public void run() {
            JsonNode stats = service.client().get("/api/cache/stats");
            output.result(stats, out -> {
                Table table = new Table("STATISTIC", "VALUE");
                stats.properties().stream()
                        .filter(field -> !field.getKey().equals("ok"))
                        .forEach(field -> table.row(
                                words(field.getKey()), field.getValue().asText()));
                table.print(out);
                if (stats.path("differingPuts").asLong() > 0) {
                    out.println("\nSome puts differed from the stored object. The service's log names their keys.");
                }
            });
        }

        private static String words(String camelCase) {
            return camelCase.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT);
        }
    }

    @Command(name = "clear", description = "Remove every object. Saved entities are left alone.")
    static final class Clear implements Runnable {
        @Mixin
        private ServiceOptions service;

        @Mixin
        private Output output;

        @Override
        public void run() {
            JsonNode answer = service.client().post("/api/cache/clear", Map.of());
            output.result(answer, out -> out.println("Cleared the cache."));
        }
    }
}
