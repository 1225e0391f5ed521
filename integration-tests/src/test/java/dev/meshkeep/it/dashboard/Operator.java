package dev.meshkeep.it.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.it.Cli;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A service and three workers of the village, each in a process of its own, with a browser and a terminal. */
final class Operator implements AutoCloseable {
    static final String READ_TOKEN = "only-looking";
    static final int CONTAINERS = 100;

    final Rig rig = new Rig();
    final ServiceProcess service = rig.service(
            "service",
            Map.of(
                    "world",
                    rig.write("world.yaml", Village.world(10)).toString(),
                    "read-token",
                    READ_TOKEN,
                    "worker-timeout",
                    "5s",
                    "partitions",
                    "2"));
    final Map<String, Child> workers = new HashMap<>();
    final Browser browser = new Browser();

    void begin() {
        service.awaitReady();
        for (String id : List.of("w1", "w2", "w3")) {
            workers.put(
                    id,
                    rig.launch(
                            id,
                            Rig.SMALL_JVM,
                            Village.class,
                            List.of(service.folder().clientProperties().toString(), id),
                            line -> {}));
        }
        rig.await("every worker to simulate", () -> {
            JsonNode state = state();
            return state.at("/containerStates/active").asInt() == CONTAINERS
                    && state.at("/persistence/entities").asInt() == 5
                    && state.get("workers")
                                    .valueStream()
                                    .filter(row -> row.get("containerCount").asInt() > 20)
                                    .count()
                            == 3;
        });
    }

    /** Opens a view as an admin, by a new link. */
    void signIn(String route) {
        browser.open(command("dashboard").strip());
        browser.sees("#connection", "Live");
        browser.go(route);
    }

    ServiceClient api() {
        return new ServiceClient(service.url(), service.adminToken());
    }

    JsonNode state() {
        return api().get("/api/state");
    }

    /** Runs {@code meshkeep}, which must succeed, and returns its output. */
    String command(String... arguments) {
        String[] all = Stream.concat(
                        Stream.of(arguments),
                        Stream.of("--data", service.folder().root().toString()))
                .toArray(String[]::new);
        Cli run = Cli.run(all);
        assertThat(run.exit()).as(run.err()).isZero();
        return run.out();
    }

    @Override
    public void close() {
        try (rig) {
            browser.close();
        }
    }
}
