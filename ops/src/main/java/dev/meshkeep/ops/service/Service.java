package dev.meshkeep.ops.service;

import dev.meshkeep.ops.data.AuditFile;
import dev.meshkeep.ops.data.DataFolder;
import dev.meshkeep.ops.data.DiskWatch;
import dev.meshkeep.ops.data.HeldFolder;
import dev.meshkeep.ops.settings.Keys;
import dev.meshkeep.ops.settings.Settings;
import dev.meshkeep.orchestrator.dashboard.SignIn;
import dev.meshkeep.orchestrator.http.HttpServer;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Survey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A running service: what {@code meshkeep start} runs, for use inside any JVM. */
public final class Service implements AutoCloseable {
    private static final Duration READY_POLL = Duration.ofMillis(10);

    private final Parts parts;
    private final DataFolder folder;
    private final Endpoint endpoint;
    private final Credentials credentials;
    private final SignIn signIn;
    private final MeshConfig clientConfig;

    private Service(Settings settings, Parts parts) throws IOException {
        this.parts = parts;
        // Whatever can be wrong without Kafka is found before the seconds that a broker takes.
        Wiring wiring = new Wiring(settings);
        DiskWatch.check(settings.get(Keys.DATA), settings.get(Keys.DISK_RESERVE));
        HeldFolder held = parts.own(HeldFolder.take(settings.get(Keys.DATA)));
        folder = held.paths();
        DiskWatch.check(folder.root(), settings.get(Keys.DISK_RESERVE));
        parts.own(new DiskWatch(folder.root(), settings.get(Keys.DISK_RESERVE), parts::fail));
        endpoint = Endpoint.of(settings);
        credentials = Credentials.of(settings, held);
        signIn = new SignIn(credentials.tokens());
        parts.serve(signIn);
        HttpServer.Builder http = endpoint.server(credentials.tokens());

        MeshConfig config = KafkaAccess.open(settings, held, parts);
        Survey topics = KafkaAccess.provision(settings, config);
        wiring.start(new Site(held, config, topics, endpoint.advertised(), credentials), parts);

        clientConfig =
                ClientProperties.write(held, wiring.forWorkers(config), endpoint.advertised(), credentials.worker());
        held.write(folder.url(), endpoint.local() + "\n");
        parts.metrics()
                .of(() -> parts)
                .gauge(
                        "ready",
                        "Whether this instance is ready",
                        all -> all.waitingFor().isEmpty() ? 1 : 0)
                .gauge("partitions", "The partitions of the mesh", all -> topics.partitions())
                .gauge("disk.free.bytes", "Room on the data folder's disk", all ->
                        (double) folder.root().toFile().getUsableSpace());
        parts.routes().forEach(http::routes);
        parts.own(http.audit(new AuditFile(held).andThen(parts.actions()))
                .readiness(parts::waitingFor)
                .start());
    }

    /** Returns once HTTP is served, which may be before the service is ready. A failure leaves nothing running. */
    public static Service start(Settings settings) {
        Parts parts = new Parts();
        try {
            return new Service(settings, parts);
        } catch (IOException e) {
            parts.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    /** Where a client on this machine reaches the HTTP API. */
    public URI url() {
        return endpoint.local();
    }

    /** A new link that signs one browser in to the dashboard as an admin, within an hour. */
    public URI signInLink() {
        return URI.create(url() + signIn.newLink("console"));
    }

    public String adminToken() {
        return credentials.admin();
    }

    /** What a worker needs: the contents of {@code client.properties}. */
    public MeshConfig clientConfig() {
        return clientConfig;
    }

    public DataFolder folder() {
        return folder;
    }

    /** What keeps the service from being ready. */
    public List<String> waitingFor() {
        return parts.waitingFor();
    }

    /** Returns whether the service became ready in time, and throws if it failed. */
    public boolean awaitReady(Duration timeout) {
        long start = System.nanoTime();
        while (!waitingFor().isEmpty()) {
            if (parts.awaitEnd(READY_POLL) || System.nanoTime() - start > timeout.toNanos()) {
                return false;
            }
        }
        return true;
    }

    /** Completes when the service is closed, or exceptionally when a part has failed for good and it should be. */
    public CompletableFuture<Void> ended() {
        return parts.ended();
    }

    /** Stops every part, the last one first. */
    @Override
    public void close() {
        parts.close();
    }
}
