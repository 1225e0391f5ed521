package dev.meshkeep.lab.conformance;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.SidecarProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.sidecar.SidecarSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A mesh with a sidecar and a Java worker, on which one driver after another plays. */
public final class Stage implements AutoCloseable {
    public static final String WORLD = """
            containers:
              - {id: west, center: [0, 0, 0], size: [64, 64, 64]}
              - {id: east, center: [64, 0, 0], size: [64, 64, 64]}
            """;

    /** The driver's container, and the Java worker's. */
    static final String WEST = "west";

    static final String EAST = "east";

    private static final String JAVA = "java";
    private static final String SDK = "sdk";

    /** What an SDK did wrong. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failure(String what) {
            super(what);
        }
    }

    final Rig rig;
    final SidecarProcess sidecar;
    final Relay relay;
    private final Path clientProperties;
    private final ServiceClient service;
    private final Duration patience;
    private @Nullable JavaPeer java;
    private @Nullable Driver driver;
    private Supplier<ProcessBuilder> command = ProcessBuilder::new;
    private int keys;

    /**
     * The mesh's world must be {@link #WORLD}.
     *
     * @param patience how long what is due may take
     */
    public Stage(Rig rig, Path clientProperties, ServiceClient service, Duration patience) {
        this.rig = rig;
        this.clientProperties = clientProperties;
        this.service = service;
        this.patience = patience;
        java = new JavaPeer(rig, clientProperties, JAVA);
        int port = Loopback.freePort();
        sidecar = SidecarProcess.onPort(rig, clientProperties, port);
        relay = new Relay(rig, port);
        Map<String, String> environment = new HashMap<>(sidecar.environment());
        environment.put(SidecarSettings.ADDRESS_VARIABLE, SidecarProcess.addressOf(relay.port()));
        rig.setEnvironment(SDK, environment);
    }

    /** Runs scenarios with a driver, and returns what went wrong in each, or an empty text. */
    public Map<Scenario, String> run(Supplier<ProcessBuilder> driverCommand, List<Scenario> scenarios) {
        command = driverCommand;
        Map<Scenario, String> failures = new LinkedHashMap<>();
        for (Scenario scenario : scenarios) {
            try {
                setUp();
                scenario.play(this);
                failures.put(scenario, "");
            } catch (Failure | UserError e) {
                failures.put(scenario, String.valueOf(e.getMessage()));
                relay.release();
                killDriver();
            }
        }
        killDriver();
        return failures;
    }

    @Override
    public void close() {
        relay.close();
        stopJava();
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) throw new Failure(otherwise);
    }

    JavaPeer java() {
        return requireNonNull(java);
    }

    Driver driver() {
        return requireNonNull(driver);
    }

    String newHero() {
        return "hero:" + ++keys;
    }

    void stopJava() {
        if (java != null) java.stop();
        java = null;
    }

    void killDriver() {
        if (driver != null) driver.process.kill();
        driver = null;
    }

    <T> void expect(String what, T due, Supplier<@Nullable T> actual) {
        if (!rig.reaches(patience, () -> due.equals(actual.get())))
            throw new Failure("%s should be %s, and is %s".formatted(what, due, actual.get()));
    }

    void expectInDriver(String key, Holding due) {
        expect(key + " in the driver", due, () -> driver().holdings().get(key));
    }

    void expectInJava(String key, Holding due) {
        expect(key + " in the Java worker", due, () -> java().holding(key).orElse(null));
    }

    /** Each worker runs, and has its own container. */
    private void setUp() {
        if (java == null) java = new JavaPeer(rig, clientProperties, JAVA);
        if (driver == null) {
            ProcessBuilder started = command.get();
            started.command().add(SDK);
            driver = new Driver(rig, SDK, started);
        }
        expect(
                "whether the driver has joined",
                true,
                () -> driver().call("list").path("joined").asBoolean());
        expect(
                "whether the Java worker has joined",
                true,
                () -> java().look(worker -> worker.health().isMember()));
        service.post("/api/containers/pin", Map.of("containerId", WEST, "workerId", SDK));
        service.post("/api/containers/pin", Map.of("containerId", EAST, "workerId", JAVA));
        expect("whether the driver has west ready", true, () -> driver().isReady(WEST));
        expect("whether the Java worker has east ready", true, () -> java().isReady(EAST));
    }
}
