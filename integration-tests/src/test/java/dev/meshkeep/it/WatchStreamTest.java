package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.Holding;
import dev.meshkeep.client.MeshClient;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.client.StreamListener;
import dev.meshkeep.client.WatchStream;
import dev.meshkeep.client.WatchTargets;
import dev.meshkeep.client.WatchedEntity;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The HTTP stream and its client, on a real service. Each test has a container of its own. */
class WatchStreamTest {
    static final class Player {
        @Persist
        long gold;
    }

    private static final EntityType<Player> PLAYER =
            EntityType.byKey("player", Player::new).annotatedFields().build();
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final RealMesh MESH =
            Infrastructure.mesh().with("read-token", "a-token-that-only-reads").with("watch.memory", "16MiB");
    private static MeshClient client;

    private record Event(String id, String name, JsonNode data) {
        @Override
        public String toString() {
            return (name + " " + data.path("key").asText() + " "
                            + data.path("why").asText())
                    .strip();
        }
    }

    /** A reader that takes only what it is asked for. */
    private static final class Raw implements AutoCloseable {
        final HttpURLConnection call;
        private BufferedReader lines;
        String lastId = "";

        Raw(String path, String body, String lastEventId) throws IOException {
            this(MESH, path, body, lastEventId);
        }

        Raw(RealMesh instance, String path, String body, String lastEventId) throws IOException {
            call = (HttpURLConnection) instance.url().resolve(path).toURL().openConnection();
            call.setRequestProperty("Authorization", "Bearer a-token-that-only-reads");
            call.setRequestProperty("Content-Type", "application/json");
            call.setRequestProperty("Last-Event-ID", lastEventId);
            call.setReadTimeout((int) PATIENCE.toMillis());
            call.setDoOutput(true);
            call.getOutputStream().write(body.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
            if (call.getResponseCode() == 200)
                lines = new BufferedReader(new InputStreamReader(call.getInputStream(), StandardCharsets.UTF_8));
        }

        List<Event> until(Predicate<Event> isLast) throws IOException {
            List<Event> events = new ArrayList<>();
            String name = "";
            while (events.isEmpty() || !isLast.test(events.get(events.size() - 1))) {
                String line = lines.readLine();
                if (line.startsWith("id: ")) lastId = line.substring(4);
                if (line.startsWith("event: ")) name = line.substring(7);
                if (line.startsWith("data: "))
                    events.add(new Event(lastId, name, RecordJson.MAPPER.readTree(line.substring(6))));
            }
            return events;
        }

        List<String> untilReady() throws IOException {
            return until(event -> event.name.equals("ready")).stream()
                    .map(Event::toString)
                    .toList();
        }

        @Override
        public void close() {
            call.disconnect();
        }
    }

    private static final class Heard<T> implements StreamListener<T> {
        final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        private final Function<T, String> describe;

        Heard(Function<T, String> describe) {
            this.describe = describe;
        }

        @Override
        public void onSeen(T entity) {
            lines.add("seen " + describe.apply(entity));
        }

        @Override
        public void onChanged(T before, T now) {
            lines.add("changed " + describe.apply(now));
        }

        @Override
        public void onGone(T last, Gone why) {
            lines.add(why + " " + describe.apply(last));
        }

        @Override
        public void onFailed(RuntimeException why) {
            lines.add(why.getMessage());
        }

        String next() throws InterruptedException {
            return lines.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }

    @BeforeAll
    static void start() {
        MESH.start();
        client = MeshClient.of(MESH.url(), "a-token-that-only-reads");
    }

    @AfterAll
    static void stop() {
        MESH.close();
    }

    private static StoreClient store() {
        return StoreClient.of(MESH.url(), MESH.adminToken());
    }

    private static void save(String container, String name, String... keys) {
        assertThat(store().save(Stream.of(keys)
                        .map(key -> RecordJson.read(
                                RecordJson.MAPPER.valueToTree(
                                        Map.of("key", key, "containerId", container, "name", name)),
                                1 << 20))
                        .toList()))
                .isEmpty();
    }

    private static String[] keys(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
    }

    @Test
    @Timeout(180)
    void aResumeBringsOnlyWhatWasMissedUnlessItIsTooLateOrUnknown() throws IOException {
        String quay = "{'containers':['quay']}";
        save("quay", "a\n\nevent: gone", "still", "busy", "doomed", "leaver");
        String id;
        try (Raw first = new Raw("/api/watch", quay, "")) {
            assertThat(first.untilReady())
                    .startsWith("open", "reset")
                    .hasSize(7)
                    .contains("entity still", "entity doomed");
            id = first.lastId;
        }
        for (int i = 0; i < 3; i++) save("quay", "v" + i, "busy");
        save("away", "", "leaver");
        store().delete(List.of("doomed"));
        try (WatchStream<WatchedEntity> witness =
                client.watch(WatchTargets.ofContainers(List.of("quay")), new StreamListener<>() {})) {
            await().atMost(PATIENCE)
                    .until(() -> witness.isReady()
                            && witness.all().size() == 2
                            && witness.find("busy").orElseThrow().name().equals("v2"));
            try (Raw resumed = new Raw("/api/watch", quay, id)) {
                assertThat(resumed.untilReady())
                        .containsExactlyInAnyOrder(
                                "open", "entity busy", "gone leaver LEFT", "gone doomed DESTROYED", "ready");
            }
            save("quay", "", keys("passer", 4_200));
            await().atMost(PATIENCE).until(() -> witness.all().size() == 4_202);
            save("away", "", keys("passer", 4_200));
            await().atMost(PATIENCE).until(() -> witness.all().size() == 2);
            for (String unusable : List.of(id, UUID.randomUUID() + ".1.0")) {
                try (Raw anew = new Raw("/api/watch", quay, unusable)) {
                    assertThat(anew.untilReady()).startsWith("open", "reset").contains("entity busy", "entity still");
                }
            }
        }
    }

    @Test
    @Timeout(180)
    void aResumeOnAnotherInstanceResetsAndThenMissesNothing() throws IOException {
        String pier = "{'containers':['pier']}";
        save("pier", "old", "moored", "painted", "sunk", "sailed");
        try (RealMesh other = Infrastructure.mesh()
                .with("name", MESH.config().topics().mesh())
                .with("roles", "orchestrator")
                .with("token", MESH.adminToken())
                .with("read-token", "a-token-that-only-reads")
                .start()) {
            String id;
            try (Raw first = new Raw("/api/watch", pier, "")) {
                first.untilReady();
                id = first.lastId;
            }
            save("pier", "new", "painted", "launched");
            save("away", "", "sailed");
            store().delete(List.of("sunk"));

            try (Raw resumed = new Raw(other, "/api/watch", pier, id)) {
                List<Event> events = resumed.until(event -> event.name.equals("ready"));
                assertThat(events)
                        .map(event -> (event + " " + event.data.path("name").asText()).strip())
                        .startsWith("open", "reset")
                        .containsExactlyInAnyOrder(
                                "open",
                                "reset",
                                "entity moored old",
                                "entity painted new",
                                "entity launched new",
                                "ready");

                store().delete(List.of("moored"));
                assertThat(resumed.until(event -> true)).map(Event::toString).containsExactly("gone moored DESTROYED");
            }
        }
    }

    @Test
    @Timeout(180)
    void aReaderThatStandsStillSkipsToTheNewestVersions() throws IOException {
        String[] keys = keys("herd", 500);
        int rounds = 40;
        try (Raw slow = new Raw("/api/watch", "{'containers':['field']}", "")) {
            slow.untilReady();
            // JSON spells each of these in six bytes, so that the sockets' buffers fill soon.
            for (int round = 1; round <= rounds; round++) save("field", "\1".repeat(500) + round, keys);

            Set<String> behind = new HashSet<>(List.of(keys));
            List<Event> events = slow.until(event -> event.data.path("version").asLong() == rounds
                    && behind.remove(event.data.path("key").asText())
                    && behind.isEmpty());

            assertThat(events.size()).isLessThan(rounds * keys.length / 2);
        }
    }

    @Test
    void theClientGivesDifferencesAcrossARestart() throws InterruptedException {
        save("yard", "old", "same", "edited", "removed");
        Heard<WatchedEntity> heard = new Heard<>(WatchedEntity::key);
        CountDownLatch changed = new CountDownLatch(1);
        StreamListener<WatchedEntity> held = new StreamListener<>() {
            @Override
            public void onSeen(WatchedEntity entity) {
                heard.onSeen(entity);
                throw new IllegalStateException("a listener's bug, which this test makes on purpose");
            }

            @Override
            public void onChanged(WatchedEntity before, WatchedEntity now) {
                heard.onChanged(before, now);
            }

            @Override
            public void onGone(WatchedEntity last, Gone why) {
                heard.onGone(last, why);
            }

            @Override
            public void onInterrupted(RuntimeException why) {
                await().atMost(PATIENCE).until(() -> changed.getCount() == 0);
            }
        };
        try (WatchStream<WatchedEntity> watch = client.watch(WatchTargets.ofContainers(List.of("yard")), held)) {
            await().atMost(PATIENCE).until(watch::isReady);
            assertThat(heard.lines).containsExactlyInAnyOrder("seen same", "seen edited", "seen removed");
            heard.lines.clear();

            MESH.stop();
            MESH.start();
            save("yard", "new", "edited", "added");
            store().delete(List.of("removed"));
            changed.countDown();

            await().atMost(PATIENCE).until(watch::isReady);
            assertThat(heard.lines).containsExactlyInAnyOrder("changed edited", "seen added", "UNKNOWN removed");
        }
    }

    @Test
    void aBackendSeesFieldsAndAGatewayOnlyChangesOfWorker() throws InterruptedException {
        ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
        Heard<Holding> gateway = new Heard<>(now -> now.key() + " "
                + (now.holder() == null ? "nowhere" : now.holder().address()));
        WatchTargets ada = WatchTargets.ofKeys(List.of("ada"));
        List<Worker> workers = new ArrayList<>();
        try (WatchStream<Holding> holders = client.watchHolders(WatchTargets.NONE, gateway);
                WatchStream<WatchedEntity> backend = client.watch(ada, new StreamListener<>() {})) {
            for (String id : List.of("north", "south")) {
                Worker worker = Worker.builder(MESH.config())
                        .id(id)
                        .advertise(id + ":7777")
                        .types(PLAYER)
                        .join(PATIENCE);
                var unused = loop.scheduleWithFixedDelay(
                        () -> worker.poll(Duration.ofMillis(5)), 0, 3, TimeUnit.MILLISECONDS);
                workers.add(worker);
            }
            Player player = workers.get(0)
                    .submit(worker -> worker.claim(PLAYER, "ada", Player::new))
                    .join();
            holders.add(ada);
            assertThat(gateway.next()).isEqualTo("seen ada north:7777");

            workers.get(0)
                    .submit(worker -> {
                        player.gold = Long.MAX_VALUE - 1;
                        return worker.saveNow(player, "");
                    })
                    .join();
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(backend.find("ada").map(WatchedEntity::fields))
                            .contains(Map.of("gold", Long.MAX_VALUE - 1)));
            workers.get(1)
                    .submit(worker -> worker.claim(PLAYER, "ada", Player::new))
                    .join();
            await().atMost(PATIENCE).until(() -> gateway.lines.contains("changed ada south:7777"));
            assertThat(gateway.lines).isSubsetOf("changed ada nowhere", "changed ada south:7777");

            gateway.lines.clear();
            holders.remove(ada);
            assertThat(gateway.next()).isEqualTo("UNWATCHED ada south:7777");
        } finally {
            CompletableFuture.runAsync(() -> workers.forEach(Worker::close), loop)
                    .join();
            loop.shutdownNow();
        }
    }

    @Test
    void aStreamThatOutgrowsTheMemoryIsEndedAndOthersGoOn() throws InterruptedException {
        String state = Base64.getEncoder().encodeToString(new byte[900_000]);
        for (String key : keys("boulder", 20)) {
            store().save(List.of(RecordJson.read(
                    RecordJson.MAPPER.valueToTree(Map.of("key", key, "containerId", "quarry", "state", state)),
                    1 << 20)));
        }
        Heard<WatchedEntity> small = new Heard<>(WatchedEntity::key);
        Heard<WatchedEntity> large = new Heard<>(WatchedEntity::key);
        try (WatchStream<WatchedEntity> modest = client.watch(WatchTargets.ofKeys(List.of("pebble")), small);
                WatchStream<WatchedEntity> greedy = client.watch(WatchTargets.ofContainers(List.of("quarry")), large)) {
            await().atMost(PATIENCE).until(() -> large.lines.stream().anyMatch(line -> line.contains("watch.memory")));
            save("beach", "", "pebble");

            assertThat(small.next()).isEqualTo("seen pebble");
            assertThat(modest.all()).hasSize(1);
            assertThat(greedy.isReady()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /api/watch         | {'container':['a']}  | ``  | 400 | there is no field container
            /api/watch         | {'keys':[7]}         | ``  | 400 | keys: expected an array of strings
            /api/watch/holders | {'keys':['']}        | ``  | 400 | key
            /api/watch         | [                    | ``  | 400 | JSON
            /api/watch?key=a   | {}                   | ``  | 400 | no parameters
            /api/watch         | {}                   | 17  | 400 | Last-Event-ID
            /api/watch/update  | {'connection':'old'} | ``  | 404 | no such connection
            """)
    void badInputIsRefusedByName(String path, String body, String lastEventId, int status, String cause)
            throws IOException {
        try (Raw refused = new Raw(path, body, lastEventId)) {
            assertThat(refused.call.getResponseCode()).isEqualTo(status);
            assertThat(refused.call.getErrorStream())
                    .asString(StandardCharsets.UTF_8)
                    .contains(cause);
        }
    }

    @Test
    void aWrongTokenAndTooManyTargetsAreRefusedAtOnce() {
        assertThatThrownBy(() -> MeshClient.of(MESH.url(), "wrong").watch(WatchTargets.NONE, new StreamListener<>() {}))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the token is wrong");
        assertThatThrownBy(() -> WatchTargets.ofKeys(List.of(keys("k", WatchTargets.MAX + 1))))
                .hasMessageContaining("65536");
    }
}
