package dev.meshkeep.it.dashboard;

import static dev.meshkeep.it.dashboard.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.it.Certificate;
import dev.meshkeep.it.Cli;
import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.orchestrator.mesh.Puppet;
import dev.meshkeep.orchestrator.mesh.Puppets;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.Wanted;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** A mesh in trouble, as its operator meets it. The workers are puppets, so any load or fault is there at once. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnCallTest {
    private static final int LATE = Order.DEFAULT + 1;
    private static final String TOKEN = "olgas-token";
    private static final String WORLD = """
        - {id: a, center: [0, 0, 0], size: 64}
        - {id: b, center: [64, 0, 0], size: 64}
        - {id: c, center: [128, 0, 0], size: 64}
        - {id: gate, center: [0, 0, 64], size: 64, hint: group=keep}
        - {id: yard, center: [64, 0, 64], size: 64, hint: group=keep}
        - {id: kitchen, scope: inn, center: [-10, 0, 0], size: [20, 10, 20]}
        - {id: parlour, scope: inn, center: [10, 0, 0], size: [20, 10, 20]}
        - {id: cellar, scope: inn, center: [0, -10, 0], size: [40, 10, 20]}
        - {id: lift, scope: inn, center: [30, 10, 0], size: [20, 30, 20]}
        """;

    @RegisterExtension
    static final Desk DESK = new Desk();

    @TempDir
    static Path folder;

    private static RealMesh mesh;
    private static Puppets puppets;
    private static Puppet w1;
    private static Puppet w2;
    private static Browser browser;
    private static ServiceClient api;

    @BeforeAll
    static void start() throws IOException {
        Files.writeString(folder.resolve("world.yaml"), WORLD);
        mesh = DESK.own(instance().with("database", Infrastructure.database())).start();
        Files.writeString(mesh.dataFolder().resolve("token"), TOKEN);
        puppets = DESK.own(new Puppets(mesh.config()));
        w1 = puppets.join("w1");
        w2 = puppets.join("w2");
        w1.wanted = Stream.of("crypt", "hall", "vault")
                .map(part -> new Wanted(
                        Area.instance("dungeon/42", part, new Vec3(80, 20, 80)).toSpec(), ""))
                .toList();
        api = new ServiceClient(mesh.url(), TOKEN);
        browser = DESK.openBrowser();
        browser.signIn(mesh.url(), TOKEN, "timeline");
        Desk.awaitActive(api, 12);
    }

    private static RealMesh instance() {
        return RealMesh.embedded()
                .with("world", folder.resolve("world.yaml").toString())
                .with("token", "olga " + TOKEN)
                .with("worker-timeout", "10s")
                .with("history-window", "1s")
                .with("snapshot.folder", folder.resolve("snapshots").toString())
                .with("scale.patience", "1s")
                .with("scale.max-workers", "3");
    }

    private static JsonNode state() {
        return api.get("/api/state");
    }

    private static String status() {
        return Cli.run("status", "--data", mesh.dataFolder().toString()).out();
    }

    private static void order(String path, String worker) {
        api.post("/api/workers/" + path, Map.of("workerId", worker));
    }

    private static void pin(String container, String worker) {
        api.post("/api/containers/pin", Map.of("containerId", container, "workerId", worker));
    }

    @Test
    void aDoubleClickIsOneOrderWithItsGiversNameAndADrainSaysWhatItWaitsFor() {
        pin("a", "w1");
        // A hold would keep it from getting there.
        eventually(() -> assertThat(state().get("containers").valueStream())
                .anyMatch(row -> Stream.of("id", "worker", "state")
                        .map(name -> row.get(name).asText())
                        .toList()
                        .equals(List.of("a", "w1", "active"))));
        w1.holds = List.of(new HoldReport("a", 100.0, "a boss fight"));
        eventually(() -> assertThat(state().at("/cohesion/holds")).hasSize(1));
        pin("a", "");
        browser.go("workers");
        browser.sees("[data-key=w2]", "Cordon");
        eventually(() -> assertThat(browser.run("""
            const button = document.querySelector('[aria-label="Cordon w2"]');
            for (const detail of [1, 2, 1]) if (!button.disabled) button.dispatchEvent(new MouseEvent('click', {detail}));
            return button.disabled""")).isEqualTo(false));
        browser.sees("[data-key=w2]", "Uncordon");

        browser.press("Drain w1");
        browser.sees("dialog", "would wait for a worker that can take its containers: w2 is cordoned");
        browser.press("Drain");
        browser.sees("[data-key=w1]", "draining", "w2 is cordoned");
        browser.fits("drain");
        browser.press("Uncordon w2");
        browser.sees("[data-key=w1]", "waits for the hold on a", "a boss fight");
        eventually(() -> assertThat(status()).contains("The drain of w1 waits for the hold on a"));

        browser.go("overview?container=b");
        browser.sees(".inspector .subject", "b w");
        browser.press("Pin");
        browser.choose("dialog select", "w1");
        browser.sees("dialog", "would wait for w1 to stop draining");
        browser.press("Cancel");
        w1.holds = List.of();
        order("undrain", "w1");
        assertThat(api.get("/api/events").findValuesAsText("text"))
                .containsOnlyOnce("w2 was cordoned by olga")
                .contains("w1 was told to drain by olga", "The cordon of w2 was lifted by olga");
    }

    @Test
    void pinsAreListedWithWhatTheyWaitFor() {
        pin("gate", "w1");
        browser.go("overview?container=yard");
        browser.sees(".inspector .subject", "yard");
        browser.press("Pin");
        browser.choose("dialog select", "w2");
        browser.sees("dialog", "conflict with the pin of gate to w1", "affinity group keep");
        browser.press("Save");
        browser.press("Plan");
        browser.sees("[data-key=Pins] [data-key=yard]", "waiting", "the pin of gate to w1");
        browser.sees("[data-key='Groups by hint']", "keep", "gate", "yard");
        browser.fits("pins");
        browser.press("Lift the pin of yard");
        browser.lacks("[data-key=Pins]", "waiting");
        browser.press("Lift the pin of gate");
        browser.lacks(".cohesion", "Pins");
    }

    @Test
    void aParkedContainerIsListedAndReleased() {
        Assignment parked =
                new Assignment(System.currentTimeMillis(), new Parked("c", "two workers died", 99L, List.of("")));
        try (Producer<byte[], byte[]> producer = mesh.config().producer(Map.of())) {
            var unused = producer.send(new ProducerRecord<>(
                    mesh.config().topics().assignments(),
                    "parked/c".getBytes(UTF_8),
                    Wire.of(mesh.config()).assignments().encode(parked)));
        }
        browser.go("stuck");
        browser.sees("#health", "Degraded", "c is parked");
        browser.sees(".parked", "two workers died");
        browser.press("Release c");
        browser.sees(".parked", "No container");
    }

    @Test
    void stackedContainersCanAllBeClickedAndFound() {
        browser.run("""
            const paint = CanvasRenderingContext2D.prototype, {clearRect, fillText} = paint;
            paint.clearRect = function (...area) { window.printed = []; clearRect.apply(this, area); };
            paint.fillText = function (text, ...at) { printed.push(text); fillText.call(this, text, ...at); };""");
        browser.go("overview?scope=inn");
        assertThat(namesOnMap("kitchen", "parlour", "lift")).doesNotContain("cellar");
        browser.clickMap(0, 0);
        browser.sees(".inspector", "parlour");
        browser.clickMap(0, 0);
        browser.sees(".inspector", "cellar");
        browser.choose("[aria-label=Height]", "-10");
        assertThat(namesOnMap("cellar")).doesNotContain("lift", "kitchen");
        browser.choose("[aria-label=Height]", "0");
        assertThat(namesOnMap("kitchen", "lift")).doesNotContain("cellar");

        browser.type(".map input", "CELL", Keys.ENTER);
        namesOnMap("cellar");
        assertThat(browser.driver.getCurrentUrl()).endsWith("container=cellar&y=-10");
        browser.type(".map input", "Hall", Keys.ENTER);
        browser.sees(".inspector", "hall");
        namesOnMap("crypt", "hall", "vault");
        browser.fits("instance");
        browser.repeat(() -> browser.clickMap(-40, -40), ".inspector", "crypt");
        browser.repeat(() -> browser.clickMap(-40, 40), ".inspector", "vault");

        browser.open(mesh.url() + "/#/overview?scope=inn&y=-10");
        browser.sees("[aria-label=Height] :checked", "At y = -10");
    }

    /** What the last frame has printed, once it has these. */
    private static List<String> namesOnMap(String... awaited) {
        List<String> names = new ArrayList<>();
        eventually(() -> {
            names.clear();
            ((List<?>) browser.run("return window.printed ?? []")).forEach(name -> names.add((String) name));
            assertThat(names).contains(awaited);
        });
        return names;
    }

    @Test
    @Order(LATE)
    void theAutoscalerAndTheHealthTellEachKindOfLoad() {
        browser.go("plan");
        browser.sees(".verdict", "Shrink to 1");
        browser.sees("#health", "Healthy");

        w1.groups = w2.groups = List.of(new GroupReport(7L, 1, List.of()));
        Stream.of(w1, w2).forEach(worker -> worker.utilization.putAll(Map.of("gate", 1.5, "yard", 1.5)));
        browser.sees(".verdict", "Blocked");
        browser.sees(".cohesion", "split", "oversize");
        browser.sees("#health", "Degraded", "More workers would not help", "Group 7 is split");
        browser.fits("blocked");

        w1.groups = w2.groups = List.of();
        for (Puppet worker : List.of(w1, w2)) {
            worker.usual = 0.45;
            worker.utilization.clear();
        }
        browser.sees(".verdict", "Grow to 3");
        Puppet w3 = puppets.join("w3");
        w3.usual = 0.45;
        browser.sees(".verdict", "At its limit");
        browser.sees("#health", "Degraded", "overloaded", "scale.max-workers");
        eventually(() -> assertThat(status()).startsWith("DEGRADED").contains("AT ITS LIMIT"));
        w1.usual = w2.usual = 0.01;

        pin("c", "w3");
        w3.phase = Phase.LEFT;
        browser.go("overview?container=c");
        browser.sees(".inspector", "waits for w3 to join");
        browser.press("Pin");
        browser.sees("dialog :checked", "w3 (left)");
        w3.silent = true;
        browser.press("Cancel");
    }

    @Test
    @Order(LATE + 1)
    void aStandbyServesItAllOverHttpsAndOlderPastsComeFromPostgresAndSnapshots() {
        eventually(() -> assertThat(state().at("/postgres/state").asText()).isEqualTo("following"));
        rename("First");
        api.post("/api/tools/snapshot", Map.of());
        long firstMs = System.currentTimeMillis();
        rename("Second");
        Certificate certificate = Certificate.in(folder);
        long startMs = System.currentTimeMillis();
        try (RealMesh standby = instance()
                .with("name", mesh.config().topics().mesh())
                .with("roles", "orchestrator")
                .with("dashboard.link-life", "3s")
                .with("dashboard.session-life", "3s")
                .with("tls.keystore", certificate.file().toString())
                .with("tls.password", certificate.password())
                .start()) {
            eventually(() -> assertThat(System.currentTimeMillis())
                    .as("past Kafka's window")
                    .isGreaterThan(firstMs + 1_000));
            browser.go("entities?key=sign");
            browser.sees(".history", "From PostgreSQL", "\"First\" → \"Second\"");
            browser.press("Roll back to version 1");
            browser.sees(".dry-run", "from postgres", "\"Second\" → \"First\"");
            browser.confirm("Roll back");
            browser.sees(".entity", "First");
            rename("Third");

            assertThat(standby.url()).hasScheme("https");
            browser.signIn(standby.url(), TOKEN, "workers");
            browser.sees(".workers .foot", "stands by");
            browser.sees("[data-key=w3] [data-label='Last heard']", "over ");
            assertThat(((Number) browser.run("""
                return import('./ui/feed.js').then(({feed}) =>
                  feed.state.at - 1000 * feed.state.workers.find(({id}) => id === 'w3').heartbeatAgeSeconds)""")).longValue())
                    .as("when w3 was last heard")
                    .isLessThan(startMs);
            browser.press("Cordon w1");
            eventually(() ->
                    assertThat(api.get("/api/events").findValuesAsText("text")).contains("w1 was cordoned by olga"));

            browser.go("entities?key=sign&source=snapshots");
            browser.sees(".history", "From the snapshots", "First");
            browser.press("Roll back to version 1");
            browser.sees("dialog", "may duplicate or lose");
            browser.choose("dialog [name=partners]", "ignore");
            browser.press("Dry run");
            browser.sees(".dry-run", "from snapshot", "\"Third\" → \"First\"");
            browser.confirm("Roll back");
            browser.sees(".entity", "First");
            linksAndSessionsExpire(standby.url());
        } finally {
            browser.open(mesh.url().toString());
        }
    }

    private static void rename(String name) {
        // A rollback shows before it has let go of its entities.
        eventually(() -> assertThat(api.post(
                                "/api/store/save",
                                Map.of("records", List.of(Map.of("key", "sign", "name", name, "epoch", 1))))
                        .path("refused"))
                .isEmpty());
    }

    private static void linksAndSessionsExpire(URI service) {
        List<?> links = (List<?>) browser.run("""
            return import('./ui/api.js').then(async api => [await api.post('session/link'), await api.post('session/link')].map(link => link.path).reverse())""");
        browser.open(service + (String) links.get(0));
        // On a loaded machine the link may be too old by now, and then there is no session to end.
        eventually(() -> assertThat(browser.find(".sign-in .problem").getText())
                .containsAnyOf("Your session has ended", "has expired"));

        browser.open(service + (String) links.get(1));
        browser.sees(".sign-in .problem", "This link has been used, or has expired");
    }

    @Test
    @Order(LATE + 2)
    void aReplacedWorkerIsToldFromItsSuccessorAndWithNoWorkerTheMeshIsDown() {
        browser.go("timeline");
        Puppet successor = puppets.join("w2");
        w2.silent = true;
        browser.sees(".timeline", "The earlier w2 is fenced");

        Desk.awaitActive(api, 12);
        w1.silent = successor.silent = true;
        browser.sees("#health", "Down", "No worker is heard");
        browser.sees(".timeline", "fell silent");
        browser.press("Overview");
        browser.sees(".tiles", "12 on silent workers", "0 alive on workers", "Oldest unsaved –");
        browser.sees(".verdict", "Unknown");
        browser.fits("down");
        eventually(() -> assertThat(status()).startsWith("DOWN        No worker is heard"));
    }
}
