package dev.meshkeep.ops.service;

import dev.meshkeep.ops.cli.UserError;
import dev.meshkeep.ops.settings.Keys;
import dev.meshkeep.ops.settings.Settings;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;
import java.util.Set;

/** Which parts run under each role, and how they are joined. */
final class Wiring {
    private final Settings settings;
    private final Set<String> roles;
    private final CacheWiring cache;

    /** Reads and checks what the parts will need, and starts nothing. */
    Wiring(Settings settings) {
        this.settings = settings;
        cache = new CacheWiring(settings);
        boolean hasDatabase = settings.find(Keys.DATABASE).isPresent();
        roles = settings.find(Keys.ROLES)
                .orElse(
                        hasDatabase
                                ? Set.of("streams", "orchestrator", "postgres")
                                : Set.of("streams", "orchestrator"));
        if (roles.contains("postgres") && !hasDatabase) {
            throw new UserError("the role postgres needs a database; pass --database");
        }
    }

    /** Adds what the parts want in {@code client.properties}. */
    MeshConfig forWorkers(MeshConfig config) {
        return cache.forWorkers(config);
    }

    void start(Site site, Parts parts) throws IOException {
        cache.start(site, parts);
        if (roles.contains("streams")) {
            StoreWiring.start(settings, site, parts);
        }
    }
}
