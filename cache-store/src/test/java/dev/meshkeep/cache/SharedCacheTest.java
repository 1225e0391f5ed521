package dev.meshkeep.cache;

import static dev.meshkeep.cache.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

@Timeout(60)
class SharedCacheTest {
    private static final byte[] BYTES = bytes(100, 1);

    private final ScriptedClient client = new ScriptedClient();
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private SharedCache cache;

    @AfterEach
    void close() {
        client.gate.countDown();
        pool.shutdownNow();
        cache.close();
    }

    @Test
    void countsAndLogsEachCall() {
        Logger logger = (Logger) LoggerFactory.getLogger(SharedCache.class);
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        logger.addAppender(lines);
        logger.setLevel(Level.INFO);
        open(Map.of());
        try {
            cache.tryGet("logged").join();
            cache.put("logged", BYTES).join();
            cache.put("logged", BYTES).join();
            cache.tryGet("logged").join();
        } finally {
            logger.setLevel(null);
            logger.detachAppender(lines);
        }

        assertThat(lines.list)
                .map(line -> line.getFormattedMessage().replaceFirst("\\d+ ms$", "N ms"))
                .containsExactly(
                        "cache get logged: miss, 0 bytes, N ms",
                        "cache put logged: stored, 100 bytes, N ms",
                        "cache put logged: already stored, 100 bytes, N ms",
                        "cache get logged: hit, 100 bytes, N ms");
        assertThat(cache.stats()).isEqualTo(new CacheStats(1, 1, 0, 2, 0, 100, 100));
    }

    @Test
    void aForbiddenKeyNeverReachesTheStore() {
        open(Map.of());
        for (String key : Samples.FORBIDDEN_KEYS) {
            assertThat(cache.tryGet(key)).isCompletedWithValue(Optional.empty());
            assertThat(cache.put(key, BYTES)).isCompletedWithValue(PutResult.DROPPED);
            assertThat(cache.getOrCompute(key, pool, () -> BYTES).join()).isEqualTo(BYTES);
        }
        assertThat(client.transfers).hasValue(0);
        assertThat(cache.stats().errors()).isEqualTo(3L * Samples.FORBIDDEN_KEYS.size());
    }

    @Test
    void fourRequestsRunAtOnceAndCancellingFreesTheirPlaces() {
        open(Map.of());
        client.gate = new CountDownLatch(1);
        var gets = IntStream.range(0, 6).mapToObj(i -> cache.tryGet("k" + i)).toList();
        await().until(() -> client.transfers.get() == 4);

        gets.get(4).cancel(true);
        gets.get(0).cancel(true);
        await().until(() -> client.transfers.get() == 5);
        client.gate.countDown();

        assertThat(gets.get(5).join()).isEmpty();
        assertThat(client.transfers).hasValue(5);
        assertThat(client.interrupts).hasValue(1);
        assertThat(cache.stats().errors()).isZero();
    }

    @Test
    void aStoreThatHangsIsAMissAfterTheTimeout() {
        open(Map.of("cache.timeout.ms", "300", "cache.backoff.ms", "600000"));
        client.gate = new CountDownLatch(1);

        assertThat(cache.tryGet("a").join()).isEmpty();

        await().until(() -> client.interrupts.get() == client.transfers.get());
        assertThat(cache.tryGet("a")).isCompleted();
    }

    @Test
    void theStoreIsTriedAgainAfterTheBackOff() {
        open(Map.of("cache.backoff.ms", "200"));
        cache.put("a", BYTES).join();
        client.failing = true;
        assertThat(cache.tryGet("a").join()).isEmpty();

        client.failing = false;

        await().until(() -> cache.tryGet("a").join().isPresent());
    }

    @Test
    void waitingPutsHoldBoundedMemory() {
        open(Map.of());
        client.gate = new CountDownLatch(1);
        byte[] largest = new byte[32 << 20];

        var puts =
                IntStream.range(0, 9).mapToObj(i -> cache.put("k" + i, largest)).toList();

        assertThat(puts.subList(0, 8)).noneMatch(CompletableFuture::isDone);
        assertThat(puts.get(8)).isCompletedWithValue(PutResult.DROPPED);
        puts.forEach(put -> put.cancel(true));
        assertThat(cache.put("later", largest)).isNotDone();
    }

    @Test
    void aLongComputationRenewsItsLeaseWhileEveryTransferIsStuck() {
        open(Map.of("cache.lease.ms", "100", "cache.max.in.flight", "1"));

        byte[] result = cache.getOrCompute("a", pool, () -> {
                    client.gate = new CountDownLatch(1);
                    var unused = cache.tryGet("stuck");
                    await().until(() -> client.leasesGranted.get() > 5);
                    return BYTES;
                })
                .join();

        assertThat(result).isEqualTo(BYTES);
    }

    @Test
    void aFailedComputationFailsOnlyItsOwnCallerAndHandsOver() {
        open(Map.of());
        CountDownLatch fail = new CountDownLatch(1);
        var first = cache.getOrCompute("a", pool, () -> {
            fail.await();
            throw new IOException("no heightmap");
        });
        await().until(() -> client.leasesGranted.get() > 0);
        var second = cache.getOrCompute("a", pool, () -> BYTES);
        await().until(() -> client.leasesRefused.get() > 0);

        fail.countDown();

        assertThatThrownBy(first::join).hasRootCauseMessage("no heightmap");
        assertThat(second.join()).isEqualTo(BYTES);
    }

    @Test
    void anExecutorThatRefusesGivesUpTheLease() {
        open(Map.of());
        var refused = cache.getOrCompute(
                "a",
                task -> {
                    throw new RejectedExecutionException("full");
                },
                () -> BYTES);

        assertThatThrownBy(refused::join).hasRootCauseMessage("full");
        assertThat(cache.getOrCompute("a", pool, () -> BYTES).join()).isEqualTo(BYTES);
    }

    @Test
    void aCancelledComputationIsStillStoredForTheOthers() {
        open(Map.of());
        List<CountDownLatch> steps = List.of(new CountDownLatch(1), new CountDownLatch(1));
        var first = cache.getOrCompute("a", pool, () -> {
            steps.get(0).countDown();
            steps.get(1).await();
            return BYTES;
        });
        await().until(() -> steps.get(0).getCount() == 0);
        first.cancel(true);
        var second = cache.getOrCompute("a", pool, () -> bytes(5, 2));

        steps.get(1).countDown();

        assertThat(second.join()).isEqualTo(BYTES);
    }

    @Test
    void aWaiterComputesByItselfOnceTheHolderHasTakenTooLong() throws IOException {
        open(Map.of("cache.max.wait.ms", "100"));
        client.lease("a", "stuck", Duration.ofMinutes(1));

        assertThat(cache.getOrCompute("a", pool, () -> BYTES).join()).isEqualTo(BYTES);
    }

    @Test
    void theCallerMayChangeComputedBytesWhileTheyAreBeingStored() {
        open(Map.of());
        byte[] mine = cache.getOrCompute("a", pool, () -> {
                    client.gate = new CountDownLatch(1);
                    return BYTES.clone();
                })
                .join();
        mine[0]++;
        client.gate.countDown();

        await().until(() -> cache.stats().puts() == 1);
        assertThat(cache.tryGet("a").join()).contains(BYTES);
    }

    @Test
    void closingLetsWaitingPutsFinishAndThenEverythingMisses() {
        open(Map.of("cache.max.in.flight", "1"));
        var puts =
                IntStream.range(0, 50).mapToObj(i -> cache.put("k" + i, BYTES)).toList();

        cache.close();

        assertThat(puts).allSatisfy(put -> assertThat(put).isCompletedWithValue(PutResult.STORED));
        assertThat(cache.isAvailable()).isFalse();
        assertThat(cache.tryGet("k1")).isCompletedWithValue(Optional.empty());
        assertThat(cache.getOrCompute("k1", pool, () -> BYTES).join()).isEqualTo(BYTES);
    }

    private void open(Map<String, String> settings) {
        cache = SharedCache.using(client, settings);
    }
}
