package dev.meshkeep.ops.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The terms on which a command changes an entity, as a mixin. */
final class TermsOptions {

    @Option(names = "--if-version", paramLabel = "N", description = "Change nothing unless this is the stored version.")
    private @Nullable Long version;

    @Option(
            names = "--force",
            description =
                    "Where a worker holds the entity and cannot make the change in play, make it save and let go first.")
    private boolean force;

    @Option(names = "--reason", description = "Why, for the history and the audit trail.")
    private String reason = "";

    boolean anyGiven() {
        return version != null || force || !reason.isEmpty();
    }

    Map<String, Object> asBody(@Nullable String key) {
        return StoreCommand.given("key", key, "version", version, "force", force, "reason", reason);
    }
}
