package dev.meshkeep.ops.store;

import dev.meshkeep.history.replay.Selection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The part of the world that a command concerns, as a mixin. */
final class PartOptions {
    @Option(names = "--key", description = "One entity, with its cargo.")
    private @Nullable String key;

    @Option(names = "--container", description = "One container, with cargo.")
    private @Nullable String container;

    @Option(names = "--scope", description = "One scope; '' is the public world.")
    private @Nullable String scope;

    Selection selection() {
        return Selection.of(key, container, scope);
    }

    /** The part and the time, by the names that the routes have for them. */
    Map<String, Object> at(@Nullable Long timeMs) {
        return StoreCommand.given("key", key, "container", container, "scope", scope, "at", timeMs);
    }
}
