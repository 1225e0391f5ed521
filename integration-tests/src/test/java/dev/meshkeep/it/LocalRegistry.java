package dev.meshkeep.it;

import static org.awaitility.Awaitility.await;

import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.Loopback;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/** Apicurio's registry, which speaks Confluent's API. Maven unpacks it, and it keeps its schemas in memory. */
final class LocalRegistry {
    static final String URL = start();

    private LocalRegistry() {}

    private static String start() {
        int port = Loopback.freePort();
        try {
            Janitor.start(new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-Xmx512m",
                            "-Dquarkus.http.host=" + Loopback.HOST,
                            "-Dquarkus.http.port=" + port,
                            "-jar",
                            "target/registry/apicurio-registry-app-2.3.1.Final-runner.jar")
                    .redirectErrorStream(true)
                    .redirectOutput(new File("target/registry.log")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String url = "http://%s:%d/apis/ccompat/v6".formatted(Loopback.HOST, port);
        // In this thread, because another one would wait for this class to be initialised.
        await().pollInSameThread()
                .atMost(Duration.ofMinutes(3))
                .ignoreExceptions()
                .untilAsserted(
                        () -> URI.create(url + "/subjects").toURL().openStream().close());
        return url;
    }
}
