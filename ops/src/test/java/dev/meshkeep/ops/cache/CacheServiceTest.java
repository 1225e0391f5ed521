package dev.meshkeep.ops.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache as {@code meshkeep start} serves it. */
class CacheServiceTest {
    private static final byte[] TERRAIN = "hills".repeat(30_000).getBytes(UTF_8);

    private final String mesh = "m" + UUID.randomUUID();

    @TempDir
    Path temp;

    @Test
    void theCommandsAndRolesWork() throws IOException {
        String file = Files.write(temp.resolve("terrain"), TERRAIN).toString();
        String other = Files.writeString(temp.resolve("other"), "dales").toString();
        String empty = Files.createFile(temp.resolve("empty")).toString();
        String huge = Files.write(temp.resolve("huge"), new byte[(1 << 20) + 1]).toString();
        Path copy = temp.resolve("copy");
        try (Service service = start(
                "a",
                Map.of(
                        "roles",
                        "orchestrator,streams",
                        "read-token",
                        "r",
                        "worker-token",
                        "w",
                        "cache.max-object-size",
                        "1MiB"))) {
            assertThat(run("put", "t:1", file)).isEqualTo("0 Stored t:1, 150000 bytes.");
            assertThat(run("put", "t:1", other, "--json")).isEqualTo("0 {\"ok\":true,\"stored\":false,\"bytes\":5}");
            assertThat(run("get", "t:1", "-o", copy.toString())).isEqualTo("0");
            assertThat(run("get", "T:1", "-o", copy.toString())).isEqualTo("1 meshkeep: T:1 is not in the cache");
            assertThat(copy).hasBinaryContent(TERRAIN);
            assertThat(run("stats", "--json")).contains("\"objects\":1,", "\"hits\":1,", "\"differingPuts\":1,");
            assertThat(run("stats")).containsPattern("differing puts +1");

            assertThat(run("put", "../t", file)).startsWith("1 meshkeep: '../t' is not a cache key");
            assertThat(run("put", "e", empty)).isEqualTo("1 meshkeep: an empty object cannot be stored");
            assertThat(run("put", "h", huge)).startsWith("1").contains("limit of 1048576 bytes");

            ServiceClient reader = new ServiceClient(service.url(), "r");
            ServiceClient worker = new ServiceClient(service.url(), "w");
            assertThat(reader.open("GET", "/cache/t:1", null)).hasBinaryContent(TERRAIN);
            assertThatThrownBy(() -> reader.open("PUT", "/cache/x", "x")).hasMessageContaining("worker role");
            assertThatThrownBy(() -> reader.post("/api/cache/lease?key=x&holder=h&millis=9", ""))
                    .hasMessageContaining("worker role");
            assertThatThrownBy(() -> worker.post("/api/cache/clear", "")).hasMessageContaining("admin role");
            assertThatThrownBy(() -> new ServiceClient(service.url(), "x").get("/cache/t:1"))
                    .hasMessageContaining("token");

            assertThat(run("evict", "t:1")).isEqualTo("0 Evicted t:1.");
            assertThat(run("evict", "t:1")).isEqualTo("0 t:1 was not in the cache.");
            assertThat(run("put", "t:1", other)).startsWith("0 Stored");
            assertThat(run("clear")).isEqualTo("0 Cleared the cache.");
            assertThat(run("get", "t:1")).startsWith("1");
        }
    }

    @Test
    void objectsOutliveARestartUnlessItResetsTheCache() {
        try (Service service = start("a", Map.of());
                SharedCache worker = worker(service)) {
            assertThat(worker.put("t", TERRAIN).join()).isEqualTo(PutResult.STORED);
        }
        try (Service service = start("a", Map.of());
                SharedCache worker = worker(service)) {
            assertThat(worker.tryGet("t").join()).contains(TERRAIN);
        }
        try (Service service = start("a", Map.of("reset-shared-cache", "true"));
                SharedCache worker = worker(service)) {
            assertThat(worker.put("t", TERRAIN).join()).isEqualTo(PutResult.STORED);
        }
    }

    @Test
    void clearingTheCacheAndClearingTheEntitiesLeaveEachOtherAlone() {
        try (Service service = start("a", Map.of("token", "admin-token", "roles", "orchestrator,streams"));
                SharedCache worker = worker(service)) {
            ServiceClient admin = new ServiceClient(service.url(), "admin-token");
            Map<String, Object> crate = Map.of("records", List.of(Map.of("key", "crate", "epoch", 1)));
            await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptions()
                    .until(() -> admin.post("/api/store/save", crate) != null);
            admin.post("/api/cache/clear", Map.of());
            assertThat(admin.get("/api/store/record?key=crate")
                            .at("/record/key")
                            .asText())
                    .isEqualTo("crate");

            assertThat(worker.put("t", TERRAIN).join()).isEqualTo(PutResult.STORED);
            admin.post("/api/persistence/clear", Map.of());
            assertThat(admin.get("/api/store/record?key=crate").get("record").isNull())
                    .isTrue();
            assertThat(worker.tryGet("t").join()).contains(TERRAIN);
        }
    }

    @Test
    void twoInstancesShareACacheInPostgres() {
        Map<String, String> settings = Map.of(
                "cache.store", "postgres", "database", PostgresServer.shared().createDatabase());
        try (Service a = start("a", settings);
                Service b = start("b", settings);
                SharedCache onA = worker(a);
                SharedCache onB = worker(b)) {
            assertThat(onA.put("t", TERRAIN).join()).isEqualTo(PutResult.STORED);
            assertThat(onB.tryGet("t").join()).contains(TERRAIN);
        }
    }

    @Test
    void workersLearnThatTheCacheIsOff() {
        try (Service service = start("a", Map.of("cache.store", "off"));
                SharedCache worker = worker(service)) {
            assertThat(worker.isAvailable()).isFalse();
        }
    }

    private Service start(String folder, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        EmbeddedBroker.shared()
                .clientProperties()
                .forEach((key, value) ->
                        settings.put(key.equals("bootstrap.servers") ? "bootstrap-servers" : "kafka." + key, value));
        settings.putAll(Map.of("data", temp.resolve(folder).toString(), "port", "0", "name", mesh, "partitions", "1"));
        // Most tests need no store, which is slow to start.
        if (settings.putIfAbsent("roles", "orchestrator") == null) settings.put("token", "admin-token");
        return Service.start(Settings.of(settings));
    }

    private static SharedCache worker(Service service) {
        return SharedCache.open(service.clientConfig().settings());
    }

    /** Returns the exit code and what was printed. */
    private String run(String... arguments) {
        StringWriter printed = new StringWriter();
        String[] line = Stream.of(
                        Stream.of("cache"),
                        Stream.of(arguments),
                        Stream.of("--data", temp.resolve("a").toString()))
                .flatMap(part -> part)
                .toArray(String[]::new);
        int code = Main.commandLine()
                .setOut(new PrintWriter(printed))
                .setErr(new PrintWriter(printed))
                .execute(line);
        return (code + " " + printed).strip();
    }
}
