package dev.meshkeep.server.settings;

import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.settings.Setting.Kind;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Every setting. A line here makes a key of the file, an environment variable and a flag. */
public final class Keys {
    private static final List<Setting<?>> ALL = new ArrayList<>();

    public static final Setting<Path> DATA =
            key("data", Kinds.PATH, DataFolder.DEFAULT, "The folder for this process's data.");
    public static final Setting<String> NAME =
            key("name", Kinds.TEXT, "meshkeep", "The mesh's name, which prefixes its topics.");
    public static final Setting<Path> WORLD =
            key("world", Kinds.PATH, "", "The world file, in YAML or JSON, that lists the containers.");
    public static final Setting<Set<String>> ROLES = key(
            "roles",
            Kinds.someOf("streams", "orchestrator", "postgres"),
            "",
            "The parts to run here, of streams, orchestrator and postgres. By default all, and postgres if a database is set.");

    public static final Setting<String> HOST =
            key("host", Kinds.TEXT, "127.0.0.1", "The address on which HTTP listens.");
    public static final Setting<Integer> PORT = key("port", Kinds.PORT, "7080", "The HTTP port; 0 takes a free one.");
    public static final Setting<URI> ADVERTISED_URL = key(
            "advertised-url",
            Kinds.URL,
            "",
            "Where other instances and workers reach this one. By default, its host and port.");
    public static final Setting<Path> TLS_KEYSTORE =
            key("tls.keystore", Kinds.PATH, "", "A PKCS #12 file with a key and its certificates, to serve HTTPS.");
    public static final Setting<String> TLS_PASSWORD = secret("tls.password", Kinds.TEXT, "The password of that file.");
    public static final Setting<List<String>> TOKEN = secret(
            "token",
            Kinds.LIST,
            "The admin tokens, each after its bearer's name and a space if you like. By default one is generated into the data folder.");
    public static final Setting<List<String>> WORKER_TOKEN = secret(
            "worker-token",
            Kinds.LIST,
            "The tokens that may read, save and use the cache. By default one is generated into client.properties.");
    public static final Setting<List<String>> SEND_TOKEN =
            secret("send-token", Kinds.LIST, "The tokens that may only read and send messages.");
    public static final Setting<List<String>> READ_TOKEN =
            secret("read-token", Kinds.LIST, "The tokens that may only read.");

    public static final Setting<Duration> LINK_LIFE = key(
            "dashboard.link-life", Kinds.duration("1s", "30d"), "1h", "How long an unused sign-in link stays valid.");
    public static final Setting<Duration> SESSION_LIFE = key(
            "dashboard.session-life", Kinds.duration("1s", "30d"), "1d", "How long the session of such a link lasts.");

    public static final Setting<String> BOOTSTRAP_SERVERS =
            key("bootstrap-servers", Kinds.TEXT, "", "A Kafka cluster to use in place of the embedded broker.");
    public static final Setting<String> WORKER_JAAS_CONFIG = secret(
            "worker-jaas-config",
            Kinds.TEXT,
            "The workers' own login to that cluster, which client.properties gets as its sasl.jaas.config.");
    public static final Setting<Integer> KAFKA_PORT =
            key("kafka-port", Kinds.PORT, "7092", "The embedded broker's port; 0 takes a free one.");
    public static final Setting<Integer> PARTITIONS = key(
            "partitions",
            Kinds.integer(1, 1024),
            "",
            "The partition count, which is fixed at the first start. By default 2 on one broker and 12 on several.");
    public static final Setting<Integer> REPLICAS = key(
            "replicas",
            Kinds.integer(1, 9),
            "",
            "The replicas of a new topic. By default 3, or as many as there are brokers.");
    public static final Setting<Duration> HISTORY_WINDOW =
            key("history-window", Kinds.DURATION, "1h", "How long Kafka keeps every version of an entity.");
    public static final Setting<Long> MAX_STATE_SIZE =
            key("max-state-size", Kinds.size("1KiB", "16MiB"), "1MiB", "The largest state of one entity.");
    public static final Setting<Long> DISK_RESERVE = key(
            "disk-reserve",
            Kinds.SIZE,
            "64MiB",
            "The service stops, cleanly, when its data folder has less room than this.");

    public static final Setting<Duration> WORKER_TIMEOUT = key(
            "worker-timeout", Kinds.duration("1s", "1d"), "3s", "The silence after which a worker is declared dead.");
    public static final Setting<Duration> DRAIN_TIMEOUT = key(
            "drain-timeout",
            Kinds.duration("1s", "1d"),
            "10s",
            "How long a worker may take to give up a container before it is fenced.");
    public static final Setting<Duration> IDLE_TIMEOUT = key(
            "idle-timeout", Kinds.duration("0", "1d"), "30s", "How long a chunk that no worker wants stays leased.");
    public static final Setting<Integer> MAX_MOVES = key(
            "planner.max-moves",
            Kinds.integer(1, 100_000),
            "256",
            "How many containers a rebalance may have on the move at once.");
    public static final Setting<Integer> MAX_MOVES_PER_WORKER = key(
            "planner.max-moves-per-worker",
            Kinds.integer(1, 100_000),
            "16",
            "How many of them may go to or from one worker.");
    public static final Setting<Integer> MIN_WORKERS =
            key("scale.min-workers", Kinds.integer(1, 10_000), "1", "The fewest workers that the autoscaler asks for.");
    public static final Setting<Integer> MAX_WORKERS = key(
            "scale.max-workers", Kinds.integer(1, 10_000), "10000", "The most workers that the autoscaler asks for.");
    public static final Setting<Duration> SCALE_PATIENCE = key(
            "scale.patience",
            Kinds.duration("1s", "1d"),
            "30s",
            "How long the load must stay high or low before the autoscaler asks for a change.");

    public static final Setting<Long> STORE_MEMORY = key(
            "store.memory",
            Kinds.size("32MiB", "1TiB"),
            "1GiB",
            "The ceiling for the stores of this instance, RocksDB's memory included.");
    public static final Setting<Long> WATCH_MEMORY = key(
            "watch.memory",
            Kinds.size("1MiB", "1TiB"),
            "128MiB",
            "The heap for the entities that backends and gateways watch through this instance.");
    public static final Setting<Integer> STORE_THREADS =
            key("store.threads", Kinds.integer(1, 256), "", "The threads of the store. By default, half of the cores.");
    public static final Setting<Integer> STORE_STANDBYS = key(
            "store.standbys", Kinds.integer(0, 8), "1", "How many other instances keep a warm copy of each partition.");
    public static final Setting<Boolean> STORE_ALWAYS_WHOLE = key(
            "store.always-whole",
            Kinds.SWITCH,
            "false",
            "Publish every version whole, for readers of the entities topic that cannot apply pose records.");
    public static final Setting<Boolean> SKIP_LOST_INPUT = key(
            "skip-lost-input",
            Kinds.SWITCH,
            "false",
            "Go on although requests were deleted from Kafka unread. For one start only.");

    public static final Setting<URI> REGISTRY_URL =
            key("schema-registry.url", Kinds.URL, "", "A Confluent-compatible schema registry.");
    public static final Setting<String> REGISTRY_USER =
            key("schema-registry.user", Kinds.TEXT, "", "The user, for basic authentication.");
    public static final Setting<String> REGISTRY_PASSWORD =
            secret("schema-registry.password", Kinds.TEXT, "That user's password.");
    public static final Setting<String> WORKER_REGISTRY_USER = key(
            "worker-registry-user",
            Kinds.TEXT,
            "",
            "The workers' own user of the registry, which client.properties gets. It need only read.");
    public static final Setting<String> WORKER_REGISTRY_PASSWORD =
            secret("worker-registry-password", Kinds.TEXT, "That user's password.");
    public static final Setting<Boolean> REGISTRY_AUTO_REGISTER = key(
            "schema-registry.auto-register",
            Kinds.SWITCH,
            "true",
            "Whether to register schemas that the registry lacks.");

    public static final Setting<String> DATABASE =
            secret("database", Kinds.DATABASE, "A PostgreSQL database, as a postgres:// or JDBC URL.");

    public static final Setting<Duration> DATABASE_HISTORY = key(
            "database.history", Kinds.DURATION, "7d", "How long PostgreSQL keeps the changes of an entity's state.");
    public static final Setting<String> READS =
            key("reads", Kinds.oneOf("rocksdb", "postgres"), "rocksdb", "The store that answers the HTTP reads.");
    public static final Setting<Duration> SNAPSHOT_EVERY =
            key("snapshot.every", Kinds.DURATION, "1h", "The time between snapshots of the world; 0 takes none.");
    public static final Setting<Integer> SNAPSHOT_KEEP =
            key("snapshot.keep", Kinds.integer(1, 10_000), "24", "How many snapshots to keep.");
    public static final Setting<Path> SNAPSHOT_FOLDER = key(
            "snapshot.folder",
            Kinds.PATH,
            "",
            "The folder for snapshots, best on another disk than Kafka's. By default, one in the data folder.");
    public static final Setting<Boolean> RESET_PERSISTENCE = key(
            "reset-persistence",
            Kinds.SWITCH,
            "false",
            "Delete every entity at the start. Restarts that still have it delete nothing.");

    public static final Setting<String> CACHE_STORE = key(
            "cache.store",
            Kinds.oneOf("files", "postgres", "memory", "off"),
            "files",
            "Where the shared cache is kept. Several instances share one through postgres.");
    public static final Setting<Path> CACHE_FOLDER = key(
            "cache.folder", Kinds.PATH, "", "The folder for the cache's files. By default, one in the data folder.");
    public static final Setting<Long> CACHE_MAX_SIZE = key(
            "cache.max-size",
            Kinds.size("1KiB", "1024TiB"),
            "10GiB",
            "The size past which the least recently read objects are evicted.");
    public static final Setting<Long> CACHE_MAX_OBJECT_SIZE =
            key("cache.max-object-size", Kinds.size("1KiB", "1GiB"), "32MiB", "The largest cached object.");
    public static final Setting<Duration> CACHE_EXPIRY =
            key("cache.expiry", Kinds.DURATION, "30d", "How long an object may go unread; 0 keeps it for ever.");
    public static final Setting<Integer> CACHE_SLOTS =
            key("cache.slots", Kinds.integer(1, 256), "8", "How many objects the cache reads or writes at once.");
    public static final Setting<Duration> CACHE_TIMEOUT =
            key("cache.timeout", Kinds.duration("1s", "30m"), "30s", "How long one cache request may take.");
    public static final Setting<Boolean> RESET_SHARED_CACHE =
            key("reset-shared-cache", Kinds.SWITCH, "false", "Whether to empty the shared cache at the start.");

    public static final Setting<String> SIDECAR = key(
            "sidecar",
            new Kind<>("ADDRESS", Kinds.TEXT.parser()),
            "",
            "Also serve games in other languages: on a socket's path, on tcp:127.0.0.1:PORT, or with true where SDKs look by themselves.");
    public static final Setting<String> SIDECAR_TOKEN = secret(
            "sidecar.token",
            Kinds.TEXT,
            "What such a game must show over TCP. By default one is generated into ~/.meshkeep.");

    private Keys() {}

    public static List<Setting<?>> all() {
        return List.copyOf(ALL);
    }

    private static <T> Setting<T> key(String name, Kind<T> kind, String fallback, String description) {
        return listed(new Setting<>(name, kind, fallback, description, false));
    }

    private static <T> Setting<T> secret(String name, Kind<T> kind, String description) {
        return listed(new Setting<>(name, kind, "", description, true));
    }

    private static <T> Setting<T> listed(Setting<T> setting) {
        ALL.add(setting);
        return setting;
    }
}
