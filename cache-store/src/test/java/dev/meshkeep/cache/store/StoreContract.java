package dev.meshkeep.cache.store;

import static dev.meshkeep.cache.Samples.bytes;
import static dev.meshkeep.cache.Samples.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.meshkeep.cache.store.HostCounters.Counter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What holds in every store, seen through a host with a clock that the test moves. */
abstract class StoreContract {
    static final CacheKey KEY = new CacheKey("terrain.v3.abc");
    static final Duration LONG = Duration.ofMinutes(1);

    final AtomicLong nowMillis = new AtomicLong(1_700_000_000_000L);
    ObjectStore store;
    CacheHost host;

    private final AtomicLong nowNanos = new AtomicLong();

    abstract ObjectStore emptyStore() throws Exception;

    /** The same objects as another process would open them. */
    abstract ObjectStore sameStoreAgain();

    @BeforeEach
    void open() throws Exception {
        store = emptyStore();
        limit(2 << 20, 64 << 20, Duration.ofDays(30));
    }

    @AfterEach
    void close() {
        host.close();
    }

    @Test
    void returnsWhatWasStoredAtAnySize() throws IOException {
        for (int size : new int[] {1, 4096, 256 * 1024, 256 * 1024 + 1, 2 << 20}) {
            assertThat(read("size." + size)).isNull();
            assertThat(put("size." + size, bytes(size, size))).isTrue();
            assertThat(read("size." + size)).isEqualTo(bytes(size, size));
        }
        assertThat(host.counters().get(Counter.HITS)).isEqualTo(5);
        assertThat(host.counters().get(Counter.MISSES)).isEqualTo(5);
    }

    @Test
    void ofSixteenRacingPutsOneWritesAndItsBytesStay() throws Exception {
        List<Boolean> written = race(16, i -> () -> put(KEY.text(), bytes(300_000, i)));

        assertThat(written).containsOnlyOnce(true);
        assertThat(put(KEY.text(), bytes(10, 99))).isFalse();
        assertThat(read(KEY.text())).isEqualTo(bytes(300_000, written.indexOf(true)));
        assertThat(host.counters().get(Counter.DIFFERING_PUTS)).isEqualTo(16);
        assertThat(host.countUsage()).isEqualTo(new CacheHost.Usage(1, 300_000));
    }

    @Test
    void aRepeatedPutOfTheSameBytesIsNotCountedAsDiffering() throws IOException {
        put("a", bytes(100, 1));
        put("a", bytes(100, 1));

        assertThat(host.counters().get(Counter.REPEATED_PUTS)).isEqualTo(1);
        assertThat(host.counters().get(Counter.DIFFERING_PUTS)).isZero();
    }

    @Test
    void keysThatAFileSystemWouldConfuseStayDistinct() throws IOException {
        List<String> keys = List.of("Key", "key", "KEY", "a:b", "a_b", "a", "a.", "a..", "CON", "c:", "k".repeat(200));
        for (String key : keys) {
            assertThat(put(key, bytes(50, key.hashCode()))).as(key).isTrue();
        }
        for (String key : keys) {
            assertThat(read(key)).as(key).isEqualTo(bytes(50, key.hashCode()));
        }
        assertThat(keys()).containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    void anUploadIsInvisibleWhileItRunsAndAfterItIsCut() throws IOException {
        InputStream cut = new InputStream() {
            @Override
            public int read() throws IOException {
                assertThat(store.open(KEY)).isNull();
                throw new IOException("cut");
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return read();
            }
        };
        InputStream half = new SequenceInputStream(new ByteArrayInputStream(bytes(600_000, 1)), cut);

        assertThatThrownBy(() -> host.put(KEY, Checksum.of(bytes(900_000, 1)), half))
                .hasMessage("cut");

        assertThat(keys()).isEmpty();
        assertThat(put(KEY.text(), bytes(900_000, 1))).isTrue();
    }

    @Test
    void refusesAnEmptyOversizeOrMismatchedObject() throws IOException {
        assertThatThrownBy(() -> put("a", new byte[0])).hasMessageContaining("empty");
        assertThatThrownBy(() -> put("a", bytes((2 << 20) + 1, 1))).hasMessageContaining("limit of 2097152");
        assertThatThrownBy(() -> host.put(KEY, Checksum.of(bytes(9, 1)), new ByteArrayInputStream(bytes(9, 2))))
                .hasMessageContaining("checksum");
        assertThat(keys()).isEmpty();
    }

    @Test
    void aDamagedObjectIsRemovedByAReportAndReplacedByAPut() throws IOException {
        byte[] good = bytes(400_000, 1);
        for (String key : List.of("reported", "put-again")) {
            store.create(new CacheKey(key), Checksum.of(good), new ByteArrayInputStream(bytes(400_000, 2)), 0);
        }

        assertThat(host.verify(new CacheKey("reported"))).isNull();
        assertThat(put("put-again", good)).isTrue();

        assertThat(read("reported")).isNull();
        assertThat(read("put-again")).isEqualTo(good);
        assertThat(host.verify(new CacheKey("put-again"))).isEqualTo(Checksum.of(good));
        assertThat(host.counters().get(Counter.DAMAGED)).isEqualTo(2);
    }

    @Test
    void aReadThatHasBegunSurvivesAnEviction() throws IOException {
        put(KEY.text(), bytes(2 << 20, 1));
        try (StoredObject object = host.get(KEY)) {
            assertThat(host.evict(KEY)).isTrue();
            assertThat(object.readChecked()).isEqualTo(bytes(2 << 20, 1));
        }
        assertThat(host.evict(KEY)).isFalse();
    }

    @Test
    void clearingLetsEveryKeyStartAfresh() throws IOException {
        for (int i = 0; i < 105; i++) {
            put("k" + i, bytes(10, i));
        }
        host.clear();

        assertThat(keys()).isEmpty();
        assertThat(put("k1", bytes(10, 500))).isTrue();
    }

    @Test
    void aReadIsWrittenDownOnlyOnceADay() throws IOException {
        put("a", bytes(10, 1));
        long storedAt = nowMillis.get();

        pass(Duration.ofHours(24));
        read("a");
        assertThat(entries().get(0).lastReadMillis()).isEqualTo(storedAt);

        pass(Duration.ofSeconds(1));
        read("a");
        assertThat(entries().get(0).lastReadMillis()).isEqualTo(nowMillis.get());
    }

    @Test
    void whatNobodyReadsExpiresUnlessExpiryIsZero() throws IOException {
        put("idle", bytes(10, 1));
        host.sweep();
        CacheHost expiring = host;
        put("busy", bytes(10, 2));
        pass(Duration.ofDays(20));
        read("busy");
        pass(Duration.ofDays(11));

        limit(1000, 10_000, Duration.ZERO);
        host.sweep();
        assertThat(keys()).hasSize(2);

        host = expiring;
        host.sweep();
        assertThat(keys()).containsExactly("busy");
        assertThat(host.counters().get(Counter.EXPIRED)).isEqualTo(1);
    }

    @Test
    void aClockThatLeapsAheadExpiresNothingBeforeOrAfterARestart() throws IOException {
        put("kept", bytes(10, 1));
        host.sweep();
        nowMillis.addAndGet(Duration.ofDays(365).toMillis());

        host.sweep();
        limit(1000, 10_000, Duration.ofDays(30));
        host.sweep();

        assertThat(keys()).containsExactly("kept");
    }

    @Test
    void aLeaseFromAClockThatWasAheadHoldsNobodyUp() throws IOException {
        assumeFalse(store instanceof MemoryStore, "its leases go by the running time");
        store.lease(KEY, "ahead", Duration.ofHours(2));

        assertThat(host.lease(KEY, "next", LONG)).isTrue();
    }

    @Test
    void overTheCapTheLeastRecentlyReadGoFirst() throws IOException {
        limit(1000, 4500, Duration.ZERO);
        for (String key : List.of("a", "b", "c", "d")) {
            put(key, bytes(1000, 1));
            pass(Duration.ofSeconds(1));
        }
        read("a");
        pass(Duration.ofSeconds(1));

        put("e", bytes(1000, 1));

        assertThat(keys()).containsExactlyInAnyOrder("a", "c", "d", "e");
        assertThat(host.counters().get(Counter.EVICTED)).isEqualTo(1);
        assertThat(host.estimatedUsage()).isEqualTo(new CacheHost.Usage(4, 4000));
    }

    @Test
    void twoHostsShareObjectsLeasesAndTheCap() throws IOException {
        limit(1000, 4000, Duration.ZERO);
        try (CacheHost other = new CacheHost(sameStoreAgain(), host.limits(), nowMillis::get, nowNanos::get)) {
            for (int i = 0; i < 6; i++) {
                byte[] bytes = bytes(1000, i);
                pass(Duration.ofSeconds(1));
                (i % 2 == 0 ? host : other)
                        .put(new CacheKey("k" + i), Checksum.of(bytes), new ByteArrayInputStream(bytes));
            }
            assertThat(host.countUsage().bytes()).isLessThanOrEqualTo(4000);
            assertThat(read("k5")).isEqualTo(bytes(1000, 5));
            assertThat(other.lease(KEY, "theirs", LONG)).isTrue();
            assertThat(host.lease(KEY, "ours", LONG)).isFalse();
        }
    }

    @Test
    void aLeaseHasOneHolderUntilItIsReleasedOrRunsOut() throws Exception {
        List<Boolean> granted = race(8, i -> () -> host.lease(KEY, "w" + i, LONG));
        assertThat(granted).containsOnlyOnce(true);
        String holder = "w" + granted.indexOf(true);

        host.release(KEY, "next");
        store.tidy();
        assertThat(host.lease(KEY, "next", LONG)).isFalse();
        assertThat(host.lease(KEY, holder, LONG)).isTrue();

        host.release(KEY, holder);
        assertThat(host.lease(KEY, "next", Duration.ofMillis(50))).isTrue();
        await().until(() -> host.lease(KEY, "last", LONG));
    }

    void limit(long maxObjectBytes, long maxTotalBytes, Duration expiry) {
        host = new CacheHost(
                store, new CacheLimits(maxObjectBytes, maxTotalBytes, expiry), nowMillis::get, nowNanos::get);
    }

    void pass(Duration time) {
        nowMillis.addAndGet(time.toMillis());
        nowNanos.addAndGet(time.toNanos());
    }

    boolean put(String key, byte[] bytes) throws IOException {
        return host.put(new CacheKey(key), Checksum.of(bytes), new ByteArrayInputStream(bytes));
    }

    byte[] read(String key) throws IOException {
        try (StoredObject object = host.get(new CacheKey(key))) {
            return object == null ? null : object.readChecked();
        }
    }

    List<ObjectStore.Entry> entries() throws IOException {
        List<ObjectStore.Entry> entries = new ArrayList<>();
        store.forEach(entries::add);
        return entries;
    }

    List<String> keys() throws IOException {
        return entries().stream().map(entry -> entry.key().text()).toList();
    }
}
