package dev.meshkeep.it.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.it.Cli;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A service and three workers of the village, with a browser and a terminal. What tests kill or pause is a process. */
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
                    "8s",
                    "partitions",
                    "2"));
    private final Browser browser;
    private final List<Village> villages = new ArrayList<>();
    Child w3;

    Operator(Browser browser) {
        this.browser = browser;
    }

    void begin() {
        service.awaitReady();
        Path properties = service.folder().clientProperties();
        w3 = rig.launch("w3", Rig.SMALL_JVM, Village.class, List.of(properties.toString(), "w3"), line -> {});
        for (String id : List.of("w1", "w2")) villages.add(Village.start(MeshConfig.load(properties), id));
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

    void stopVillages() throws InterruptedException {
        for (Village village : villages) village.close();
    }

    /** Opens a view as an admin: by a new link, unless the page has the session of one. */
    void signIn(String route) {
        String hasSession =
                "return !!document.querySelector('#connection') && !document.querySelector('dialog') && !!localStorage['meshkeep.token']";
        if (!browser.run(hasSession).equals(true))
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
    public void close() throws InterruptedException {
        try (rig) {
            stopVillages();
        }
    }
}
