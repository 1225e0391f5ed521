package dev.meshkeep.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.ObjectStore;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Picks the client for a mode. */
final class Clients {
    private Clients() {}

    /** Returns null if the cache is off. */
    static @Nullable CacheClient forMode(CacheSettings settings) {
        return switch (settings.mode()) {
            case AUTO -> settings.url() != null ? remote(settings) : local(settings);
            case LOCAL -> local(settings);
            case REMOTE -> remote(settings);
            case DATABASE -> hosted(database(settings), settings);
            case MEMORY -> hosted(ObjectStore.memory(), settings);
            case OFF -> null;
        };
    }

    static void check(CacheSettings settings) {
        if (settings.mode() == CacheSettings.Mode.REMOTE) {
            remote(settings).close();
        } else if (settings.mode() == CacheSettings.Mode.DATABASE) {
            var unused = required(settings.databaseUrl(), "cache.database.url");
        }
    }

    private static CacheClient remote(CacheSettings settings) {
        return new RemoteCache(
                required(settings.url(), "meshkeep.url"),
                required(settings.token(), "meshkeep.token"),
                settings.limits().maxObjectBytes(),
                settings.timeout());
    }

    private static CacheClient local(CacheSettings settings) {
        return hosted(ObjectStore.files(Path.of(settings.folder())), settings);
    }

    private static ObjectStore database(CacheSettings settings) {
        try {
            return ObjectStore.postgres(required(settings.databaseUrl(), "cache.database.url"), settings.maxInFlight());
        } catch (NoClassDefFoundError e) {
            throw new IllegalArgumentException(
                    "cache.mode=database needs org.postgresql:postgresql, com.zaxxer:HikariCP and"
                            + " org.flywaydb:flyway-database-postgresql on the class path",
                    e);
        }
    }

    private static CacheClient hosted(ObjectStore store, CacheSettings settings) {
        return new HostedClient(CacheHost.start(store, settings.limits()));
    }

    private static String required(@Nullable String value, String key) {
        if (value == null) {
            throw new IllegalArgumentException("the cache needs %s in this mode".formatted(key));
        }
        return value;
    }
}
