package dev.meshkeep.ops.store;

import dev.meshkeep.ops.cli.ServiceClient;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code meshkeep count}. */
@Command(name = "count", description = "Count the entities of the world, a scope or a container.")
public final class CountCommand extends StoreCommand implements Runnable {
    @Option(names = "--scope", description = "Only this scope, cargo included; '' is the public world.")
    private @Nullable String scope;

    @Option(names = "--container", description = "Only what stands in this container.")
    private @Nullable String container;

    @Override
    public void run() {
        long count = scope == null && container == null ? storedEntities() : counted();
        output.result(Map.of("count", count), out -> out.println(count));
    }

    private long counted() {
        Object within = scope;
        if (scope == null) {
            // A container belongs to one scope, which any of its records names.
            within = read("entities", given("container", container, "limit", 1))
                    .at("/entities/0/record/scopeKey")
                    .asText();
        }
        return service.client()
                .get(ServiceClient.withQuery("/api/store/count", given("scope", within, "container", container)))
                .path("count")
                .asLong();
    }
}
