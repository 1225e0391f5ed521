package dev.meshkeep.server.cache;

import static dev.meshkeep.cache.Samples.bytes;
import static dev.meshkeep.cache.Samples.flipStoredBit;
import static dev.meshkeep.cache.Samples.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.cache.store.HostCounters.Counter;
import dev.meshkeep.cache.store.ObjectStore;
import dev.meshkeep.embedded.ChildJvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers, each with a client of its own, on one server. */
@Timeout(120)
class MeshCacheTest {
    private static final byte[] TERRAIN = bytes(200_000, 1);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final ExecutorService bakePool = Executors.newCachedThreadPool();
    private final AtomicInteger bakes = new AtomicInteger();
    private final Callable<byte[]> bake = () -> {
        bakes.incrementAndGet();
        return TERRAIN.clone();
    };

    @TempDir
    Path folder;

    TestServer server;

    @BeforeEach
    void start() throws Exception {
        server = new TestServer(ObjectStore.files(folder), ServingLimits.DEFAULT);
    }

    @AfterEach
    void stop() throws Exception {
        bakePool.shutdownNow();
        server.close();
    }

    @Test
    void sixteenPutsOfOneKeyAllSucceedAndOneWrites() throws Exception {
        List<PutResult> results = race(
                16,
                i -> () -> server.worker(Map.of()).put("a", bytes(100_000, i)).get());

        assertThat(results).containsOnlyOnce(PutResult.STORED).doesNotContain(PutResult.DROPPED);
        assertThat(server.worker(Map.of()).tryGet("a").get())
                .contains(bytes(100_000, results.indexOf(PutResult.STORED)));
    }

    @Test
    void ofThirtyTwoWorkersThatMissOneComputes() {
        List<CompletableFuture<byte[]>> results = ask(32, () -> {
            await().atMost(PATIENCE).until(() -> server.count(Counter.MISSES) > 96);
            return bake.call();
        });

        assertThat(results).allSatisfy(result -> assertThat(result.join()).isEqualTo(TERRAIN));
        assertThat(bakes).hasValue(1);
    }

    /** A worker whose bake never ends. */
    static final class StuckWorker {
        public static void main(String[] arguments) {
            SharedCache.open(Map.of(
                            "meshkeep.url", arguments[0], "meshkeep.token", TestServer.TOKEN, "cache.lease.ms", "2000"))
                    .getOrCompute("terrain", Executors.newSingleThreadExecutor(), () -> {
                        System.out.println("baking");
                        new CountDownLatch(1).await();
                        return new byte[0];
                    })
                    .join();
        }
    }

    @Test
    void whenTheComputingWorkerIsKilledOneSuccessorTakesOver() throws Exception {
        List<CompletableFuture<byte[]>> results;
        try (ChildJvm first = ChildJvm.start(ChildJvm.command(List.of(), StuckWorker.class, server.url()))) {
            assertThat(first.process().inputReader().readLine()).isEqualTo("baking");
            results = ask(31, bake);
            await().atMost(PATIENCE).until(() -> server.count(Counter.MISSES) > 64);
        }

        assertThat(results).allSatisfy(result -> assertThat(result.join()).isEqualTo(TERRAIN));
        assertThat(bakes).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 200_000})
    void aFlippedByteIsAMissAndAGoodPutRepairsIt(int size) throws Exception {
        SharedCache worker = server.worker(Map.of());
        worker.put("a", bytes(size, 1)).get();
        flipStoredBit(folder, -7);

        assertThat(worker.tryGet("a").get()).isEmpty();
        assertThat(server.count(Counter.DAMAGED)).isEqualTo(1);

        assertThat(worker.put("a", bytes(size, 1)).get()).isEqualTo(PutResult.STORED);
        assertThat(worker.tryGet("a").get()).contains(bytes(size, 1));
    }

    @Test
    void aWrongTokenIsAMissAndThenTheServerIsLeftAlone() throws Exception {
        server.worker(Map.of()).put("a", TERRAIN).get();
        SharedCache worker = server.worker(Map.of("meshkeep.token", "wrong", "cache.backoff.ms", "600000"));

        assertThat(worker.tryGet("a").get()).isEmpty();
        int requests = server.requests.get();

        assertThat(worker.tryGet("a")).isCompleted();
        assertThat(worker.put("b", TERRAIN)).isCompletedWithValue(PutResult.DROPPED);
        assertThat(server.requests).hasValue(requests);
        assertThat(worker.stats().errors()).isEqualTo(1);
    }

    @Test
    void withTheServerDownEachWorkerMissesAndComputes() throws Exception {
        server.stop();
        SharedCache worker = server.worker(Map.of("cache.backoff.ms", "600000"));

        assertThat(worker.tryGet("a").get()).isEmpty();
        assertThat(worker.put("a", TERRAIN)).isCompletedWithValue(PutResult.DROPPED);
        assertThat(worker.isAvailable()).isTrue();
        assertThat(ask(3, bake)).allSatisfy(result -> assertThat(result.join()).isEqualTo(TERRAIN));
        assertThat(bakes).hasValue(3);
    }

    @Test
    void anObjectOverEitherSidesLimitCausesNoBackOff() throws Exception {
        SharedCache worker = server.worker(Map.of());
        SharedCache frugal = server.worker(Map.of("cache.max.object.bytes", "1000"));

        assertThat(worker.put("huge", new byte[TestServer.MAX_OBJECT_BYTES + 1]).get())
                .isEqualTo(PutResult.DROPPED);
        assertThat(worker.put("a", TERRAIN).get()).isEqualTo(PutResult.STORED);
        assertThat(frugal.tryGet("a").get()).isEmpty();
        assertThat(frugal.put("b", bytes(1000, 1)).get()).isEqualTo(PutResult.STORED);
    }

    private List<CompletableFuture<byte[]>> ask(int workers, Callable<byte[]> compute) {
        return Stream.generate(() -> server.worker(Map.of("cache.lease.ms", "60000"))).limit(workers).toList().stream()
                .map(worker -> worker.getOrCompute("terrain", bakePool, compute))
                .toList();
    }
}
