package dev.meshkeep.server.cache;

import static dev.meshkeep.cache.Samples.bytes;
import static dev.meshkeep.cache.Samples.files;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.Samples;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.cache.store.Checksum;
import dev.meshkeep.cache.store.HostCounters.Counter;
import dev.meshkeep.cache.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server as a client written for the protocol sees it. */
@Timeout(120)
class ProtocolTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ServingLimits ONE_SHORT_SLOT = new ServingLimits(1, Duration.ofSeconds(2));

    @TempDir
    Path folder;

    TestServer server;

    @AfterEach
    void stop() throws Exception {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "memory"})
    void storesOnceAndReturnsTheBytesWithTheirChecksum(String kind) throws Exception {
        server = new TestServer(
                kind.equals("files") ? ObjectStore.files(folder) : ObjectStore.memory(), ServingLimits.DEFAULT);
        for (int size : new int[] {1, 65_536, 65_537, TestServer.MAX_OBJECT_BYTES}) {
            byte[] bytes = bytes(size, size);
            String sum = Checksum.of(bytes).hex();
            assertThat(send("GET", "/cache/a:" + size).statusCode()).isEqualTo(404);

            assertThat(text(put("a:" + size, sum.toUpperCase(Locale.ROOT), bytes)))
                    .isEqualTo("201 {\"ok\":true,\"stored\":true}");
            assertThat(text(put("a:" + size, sum, bytes))).isEqualTo("200 {\"ok\":true,\"stored\":false}");

            for (String path : new String[] {"/cache/a:" + size, "/cache/a%3A" + size + "/"}) {
                HttpResponse<byte[]> response = send("GET", path);
                assertThat(Checksum.of(response.body()).hex()).isEqualTo(sum);
                assertThat(response.headers().firstValue("X-Nebula-Checksum")).contains(sum);
                assertThat(response.headers().allValues("Content-Length")).containsExactly(Integer.toString(size));
            }
        }
        assertThat(server.count(Counter.HITS)).isEqualTo(8);
    }

    @Test
    void refusesBadPutsAndKeepsNothing() throws Exception {
        serve(ServingLimits.DEFAULT);
        byte[] bytes = bytes(1 << 20, 1);
        byte[] oversize = new byte[TestServer.MAX_OBJECT_BYTES + 1];
        String sum = Checksum.of(oversize).hex();

        assertThat(text(put("a", Checksum.of(new byte[0]).hex(), new byte[0])))
                .isEqualTo("400 {\"ok\":false,\"error\":\"an empty object cannot be stored\"}");
        assertThat(text(put("a", null, bytes))).startsWith("400").contains("X-Nebula-Checksum");
        assertThat(text(put("a", "abc", bytes))).startsWith("400").contains("64 hex digits");
        assertThat(text(put("a", sum, bytes))).startsWith("400").contains("its checksum says");
        assertThat(text(put("a", sum, oversize))).startsWith("413").contains("16777216");
        BodyPublisher chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(oversize));
        assertThat(send("PUT", "/cache/a", sum, chunked).statusCode()).isEqualTo(413);

        assertThat(files(folder, "objects")).isEmpty();
        assertThat(files(folder, "uploads")).isEmpty();
    }

    @Test
    void refusesOtherMethodsAndBadLeases() throws Exception {
        serve(ServingLimits.DEFAULT);
        for (String method : new String[] {"POST", "DELETE", "HEAD"}) {
            assertThat(send(method, "/cache/a").statusCode()).isEqualTo(405);
        }
        assertThat(send("GET", "/api/cache/lease?key=a&holder=h&millis=5").statusCode())
                .isEqualTo(405);
        for (String query : new String[] {"", "key=a&holder=h", "key=a&millis=5", "key=a&holder=h&millis=60001"}) {
            assertThat(send("POST", "/api/cache/lease?" + query).statusCode())
                    .as(query)
                    .isEqualTo(400);
        }
    }

    @Test
    void everyForbiddenKeyGets400() throws Exception {
        serve(ServingLimits.DEFAULT);
        Stream<String> escaped = Samples.FORBIDDEN_KEYS.stream().map(key -> URLEncoder.encode(key, UTF_8));
        String headers = "Content-Length: 1\r\nX-Nebula-Checksum: " + Checksum.of(new byte[] {'x'}) + "\r\n";
        for (String key : Stream.concat(escaped, Stream.of("a;b", "b/../a", "a/b", "a%zz"))
                .toList()) {
            for (String line : new String[] {"GET /cache/", "PUT /cache/", "POST /api/cache/verify?key="}) {
                try (Socket socket = connect(line + key, headers, "x")) {
                    assertThat(socket.getInputStream().readNBytes(12))
                            .asString(UTF_8)
                            .as(line + key)
                            .isEqualTo("HTTP/1.1 400");
                }
            }
        }
        assertThat(files(folder, "objects")).isEmpty();
    }

    @Test
    void anEvictedObjectIsGoneAtOnceEvenIfItWasJustRead() throws Exception {
        serve(ServingLimits.DEFAULT);
        put("a", bytes(5, 1));
        assertThat(send("GET", "/cache/a").statusCode()).isEqualTo(200);

        server.host.evict(new CacheKey("a"));

        assertThat(send("GET", "/cache/a").statusCode()).isEqualTo(404);
    }

    @Test
    void aCutUploadLeavesNothing() throws Exception {
        serve(ServingLimits.DEFAULT);
        stalledUpload().close();

        await().until(() -> server.count(Counter.ERRORS) == 1);
        assertThat(files(folder, "uploads")).isEmpty();
        assertThat(send("GET", "/cache/stalled").statusCode()).isEqualTo(404);
    }

    @Test
    void aStalledUploadLosesItsSlotAndAWorkerThatWasTurnedAwayGetsIt() throws Exception {
        serve(ONE_SHORT_SLOT);
        var worker = server.worker(Map.of());
        try (Socket stalled = stalledUpload()) {
            assertThat(worker.put("a", bytes(1 << 20, 1)).join()).isEqualTo(PutResult.STORED);
            assertThat(stalled.getInputStream().read()).isEqualTo(-1);
        }
        assertThat(server.count(Counter.REFUSED)).isPositive();
        assertThat(worker.stats().errors()).isZero();
    }

    @Test
    void overTheCapObjectsGet503WhileLeasesAreStillServed() throws Exception {
        serve(new ServingLimits(1, Duration.ofSeconds(6)));
        try (Socket unused = stalledUpload()) {
            assertThat(text(put("a", bytes(4 << 20, 1))))
                    .isEqualTo("503 {\"ok\":false,\"error\":\"the cache is busy\"}");
            assertThat(send("POST", "/api/cache/lease?key=a&holder=h&millis=500")
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void aReaderThatStopsReadingLosesItsSlot() throws Exception {
        serve(ONE_SHORT_SLOT);
        byte[] big = new byte[TestServer.MAX_OBJECT_BYTES];
        server.host.put(new CacheKey("big"), Checksum.of(big), new ByteArrayInputStream(big));
        try (Socket reader = connect("GET /cache/big", "", "")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> server.count(Counter.ERRORS) == 1);
            assertThat(send("GET", "/cache/other").statusCode()).isEqualTo(404);
            assertThat(reader.getInputStream().readAllBytes().length).isLessThan(big.length);
        }
    }

    private void serve(ServingLimits limits) throws Exception {
        server = new TestServer(ObjectStore.files(folder), limits);
    }

    private Socket stalledUpload() throws IOException {
        Socket socket = connect(
                "PUT /cache/stalled", "Content-Length: 9\r\nX-Nebula-Checksum: " + "0".repeat(64) + "\r\n", "x");
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> files(folder, "uploads").size() == 1);
        return socket;
    }

    private Socket connect(String line, String headers, String body) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port);
        String head =
                "%s HTTP/1.1\r\nHost: test\r\nX-Nebula-Token: %s\r\n%s\r\n".formatted(line, TestServer.TOKEN, headers);
        socket.getOutputStream().write((head + body).getBytes(ISO_8859_1));
        return socket;
    }

    private HttpResponse<byte[]> put(String key, byte[] bytes) throws Exception {
        return put(key, Checksum.of(bytes).hex(), bytes);
    }

    private HttpResponse<byte[]> put(String key, String checksum, byte[] bytes) throws Exception {
        return send("PUT", "/cache/" + key, checksum, BodyPublishers.ofByteArray(bytes));
    }

    private HttpResponse<byte[]> send(String method, String path) throws Exception {
        return send(method, path, null, BodyPublishers.noBody());
    }

    private HttpResponse<byte[]> send(String method, String path, String checksum, BodyPublisher body)
            throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.url() + path))
                .header("X-Nebula-Token", TestServer.TOKEN)
                .method(method, body);
        if (checksum != null) {
            request.header("X-Nebula-Checksum", checksum);
        }
        return HTTP.send(request.build(), BodyHandlers.ofByteArray());
    }

    private static String text(HttpResponse<byte[]> response) {
        return response.statusCode() + " " + new String(response.body(), UTF_8);
    }
}
