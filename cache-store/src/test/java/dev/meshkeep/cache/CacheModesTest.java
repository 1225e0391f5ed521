package dev.meshkeep.cache;

import static dev.meshkeep.cache.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.failsafe.Failsafe;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;

class CacheModesTest {
    private static final byte[] BYTES = bytes(100, 1);

    @TempDir
    Path folder;

    @Test
    void withoutAnAddressTheCacheIsAFolderThatOutlivesTheProcess() throws IOException {
        try (SharedCache first = SharedCache.open(Map.of("cache.folder", folder.toString(), "meshkeep.url", " "))) {
            first.put("a", BYTES).join();
        }
        try (SharedCache second =
                SharedCache.open(Map.of("cache.folder", folder.toString(), "cache.mode", " Local "))) {
            assertThat(second.tryGet("a").join()).contains(BYTES);

            Samples.flipStoredBit(folder, -1);
            assertThat(second.tryGet("a").join()).isEmpty();
            assertThat(Samples.files(folder, "objects")).isEmpty();
        }
    }

    @Test
    void aFolderThatCannotBeUsedDropsPuts() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        try (SharedCache cache = SharedCache.open(Map.of("cache.folder", file.toString()))) {
            assertThat(cache.put("a", BYTES).join()).isEqualTo(PutResult.DROPPED);
        }
    }

    @Test
    void aDatabaseThatIsDownIsAMiss() {
        String url = "jdbc:postgresql://127.0.0.1:" + Loopback.freePort() + "/cache";
        try (SharedCache cache = SharedCache.open(
                Map.of("cache.mode", "database", "cache.database.url", url, "cache.timeout.ms", "300"))) {
            assertThat(cache.tryGet("a").join()).isEmpty();
        }
    }

    @Test
    void whileOffEverythingIsComputed() {
        try (SharedCache cache = SharedCache.open(Map.of("cache.mode", "off"))) {
            assertThat(cache.isAvailable()).isFalse();
            assertThat(cache.put("a", BYTES)).isCompletedWithValue(PutResult.DROPPED);
            assertThat(cache.tryGet("a")).isCompletedWithValue(Optional.empty());
            assertThat(cache.getOrCompute("a", Runnable::run, () -> BYTES)).isCompletedWithValue(BYTES);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cache.mode          | disk           | one of [auto, local, remote, database, memory, off]
            cache.mode          | remote         | needs meshkeep.url
            cache.mode          | database       | needs cache.database.url
            cache.timeout       | 5              | cache.timeout is not a setting
            cache.timeout.ms    | 30s            | cache.timeout.ms is '30s'
            cache.max.in.flight | 0              | from 1 to 256
            cache.max.bytes     | 1000           | at least that on one object
            meshkeep.url        | ftp://127.0.0.1 | not an address
            """)
    void aWrongSettingIsNamed(String key, String value, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SharedCache.open(Map.of(key, value, "meshkeep.token", "t")))
                .withMessageContaining(message);
    }

    @Test
    void settingsCanBeCheckedWithoutOpeningTheCache() {
        for (String mode : new String[] {"remot", "remote", "database"}) {
            assertThatIllegalArgumentException().isThrownBy(() -> SharedCache.check(Map.of("cache.mode", mode)));
        }
        SharedCache.check(Map.of("cache.folder", folder.toString()));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aWorkerNeedsNoJarButSlf4jAndTheTransport() throws Exception {
        URL[] jars = Stream.of(SharedCache.class, Logger.class, HttpCaller.class, Failsafe.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (var bare = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            Class<?> type = bare.loadClass(SharedCache.class.getName());
            Map<Map<String, String>, String> outcomes = Map.of(
                    Map.of("cache.mode", "memory"), "STORED",
                    Map.of("cache.folder", folder.toString()), "STORED",
                    Map.of("meshkeep.url", "127.0.0.1:" + Loopback.freePort(), "meshkeep.token", "t"), "DROPPED");
            for (var outcome : outcomes.entrySet()) {
                try (var cache =
                        (AutoCloseable) type.getMethod("open", Map.class).invoke(null, outcome.getKey())) {
                    var put = (Future<?>)
                            type.getMethod("put", String.class, byte[].class).invoke(cache, "a", BYTES);
                    assertThat(put.get()).hasToString(outcome.getValue());
                }
            }
            Map<String, String> database = Map.of(
                    "cache.mode",
                    "database",
                    "cache.database.url",
                    "jdbc:postgresql://127.0.0.1:" + Loopback.freePort() + "/cache");
            assertThatThrownBy(() -> type.getMethod("open", Map.class).invoke(null, database))
                    .cause()
                    .hasMessageContaining("needs org.postgresql:postgresql");
        }
    }
}
