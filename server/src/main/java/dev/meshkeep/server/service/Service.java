package dev.meshkeep.server.service;

import dev.meshkeep.schemas.ClockSteps;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.dashboard.SignIn;
import dev.meshkeep.server.data.AuditFile;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.data.DiskWatch;
import dev.meshkeep.server.data.HeldFolder;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** A running service: what {@code meshkeep start} runs, for use inside any JVM. */
public final class Service implements AutoCloseable {
    private static final Duration READY_POLL = Duration.ofMillis(10);
    private static final Duration CLOCK_POLL = Duration.ofMillis(100);

    private final Wiring wiring;

    /** What lasts as long as the service: its folder and its broker. */
    private final Parts base;

    private final DataFolder folder;
    private final Endpoint endpoint;
    private final Credentials credentials;
    private final SignIn signIn;
    private final ServiceContext context;
    private final MeshConfig clientConfig;

    /** All the rest, which has the Kafka clients. */
    private volatile Parts parts = new Parts();

    /** False while the parts are being put together. */
    private volatile boolean serving;

    private Service(Settings settings, Parts base) throws IOException {

        this.base = base;
        // Whatever can be wrong without Kafka is found before the seconds that a broker takes.
        wiring = new Wiring(settings);
        boolean isRecoverable = DiskRecovery.mayHelp(settings);
        if (!isRecoverable) DiskWatch.check(settings.get(Keys.DATA), settings.get(Keys.DISK_RESERVE));
        HeldFolder held = base.own(HeldFolder.take(settings.get(Keys.DATA)));
        folder = held.paths();
        if (isRecoverable) DiskRecovery.run(settings, folder);
        DiskWatch.check(folder.root(), settings.get(Keys.DISK_RESERVE));
        base.own(new DiskWatch(folder.root(), settings.get(Keys.DISK_RESERVE), base::fail));
        endpoint = Endpoint.of(settings);
        credentials = Credentials.of(settings, held);
        signIn = new SignIn(credentials.tokens(), settings.get(Keys.LINK_LIFE), settings.get(Keys.SESSION_LIFE));

        Clocks clocks = new Clocks(folder);
        KafkaAccess.Opened kafka = KafkaAccess.open(settings, held, clocks, base);
        context = new ServiceContext(held, kafka.config(), kafka.topics(), endpoint.advertised(), credentials, clocks);
        clientConfig = wiring.forWorkers(kafka.config())
                .with("meshkeep.url", endpoint.advertised().toString())
                .with("meshkeep.token", credentials.worker());
        ClientProperties.write(held, clientConfig, kafka.workerLogin(), settings);

        ClockSteps steps = new ClockSteps();
        base.own(() -> parts.close());
        serve();
        PeriodicTasks periodicTasks = base.own(new PeriodicTasks());
        periodicTasks.every(Clocks.NOTE_EVERY, "note the time in the data folder", clocks::noteRunning);
        periodicTasks.every(CLOCK_POLL, "watch the clock", () -> {
            if (steps.wentBack()) serveAgain();
        });
    }

    private void serve() throws IOException {
        Parts starting = parts;
        var unused = starting.ended().whenComplete((closed, failure) -> {
            if (failure != null) base.fail(Objects.requireNonNullElse(failure.getCause(), failure));
        });
        starting.serve(signIn);
        wiring.start(context, starting);
        context.folder().write(folder.url(), endpoint.local() + "\n");
        starting.metrics()
                .of(this::waitingFor)
                .gauge("ready", "Whether this instance is ready", awaited -> awaited.isEmpty() ? 1 : 0)
                .gauge(
                        "partitions",
                        "The partitions of the mesh",
                        awaited -> context.topics().partitions())
                .gauge("disk.free.bytes", "Room on the data folder's disk", awaited ->
                        (double) folder.root().toFile().getUsableSpace());
        serving = true;
        HttpServer.Builder http = endpoint.server(credentials.tokens());
        starting.routes().forEach(http::routes);
        starting.own(http.audit(new AuditFile(context.folder()).andThen(starting.actions()))
                .readiness(this::waitingFor)
                .start());
    }

    /** Replaces every Kafka client, for the reason that {@link ClockSteps} gives. */
    private synchronized void serveAgain() {
        if (base.ended().isDone()) return;
        LoggerFactory.getLogger(Service.class).warn("The clock was set back, so the service restarts its parts");
        serving = false;
        parts.close();
        parts = new Parts();
        try {
            serve();
        } catch (IOException | RuntimeException e) {
            base.fail(e);
        }
    }

    /** Returns once HTTP is served, which may be before the service is ready. A failure leaves nothing running. */
    public static Service start(Settings settings) {
        Parts base = new Parts();
        try {
            return new Service(settings, base);
        } catch (IOException e) {
            base.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            base.close();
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

    /** What a worker or a tool in this JVM needs. It has the service's own Kafka login. */
    public MeshConfig clientConfig() {
        return clientConfig;
    }

    public DataFolder folder() {
        return folder;
    }

    /** What keeps the service from being ready. */
    public List<String> waitingFor() {
        return serving && !base.ended().isDone() ? parts.waitingFor() : List.of("a restart");
    }

    /** Returns whether the service became ready in time, and throws if it failed. */
    public boolean awaitReady(Duration timeout) {
        long start = System.nanoTime();
        while (!waitingFor().isEmpty()) {
            if (base.awaitEnd(READY_POLL) || System.nanoTime() - start > timeout.toNanos()) {
                return false;
            }
        }
        return true;
    }

    /** Completes when the service is closed, or exceptionally when a part has failed for good and it should be. */
    public CompletableFuture<Void> ended() {
        return base.ended();
    }

    /** Stops every part, the last one first. */
    @Override
    public synchronized void close() {
        base.close();
    }
}
