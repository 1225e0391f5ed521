package dev.meshkeep.it.dashboard;

import static dev.meshkeep.it.dashboard.Browser.eventually;
import static dev.meshkeep.it.dashboard.Village.MARKUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The tests share one mesh, so those that damage it come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
    private static final int LATE = Order.DEFAULT + 1;

    /** A view, and an element that only it has, once its data has come. None depends on what the mesh has been through. */
    private static final List<Map.Entry<String, String>> VIEWS = List.of(
            Map.entry("overview", ".latest .events li"),
            Map.entry("overview?container=c1", ".inspector"),
            Map.entry("workers", ".workers [data-key=w3]"),
            Map.entry("plan", ".plan-view .verdict"),
            Map.entry("entities", ".entities:not(.open) .found li"),
            Map.entry("entities?key=ship", ".history li"),
            Map.entry("stuck", ".dead-letters .empty"),
            Map.entry("timeline", ".timeline li"));

    @RegisterExtension
    static final Desk DESK = new Desk();

    private static Operator operator;
    private static Browser browser;

    @BeforeAll
    static void start() {
        browser = DESK.openBrowser();
        operator = DESK.own(new Operator(browser));
        operator.begin();
    }

    @Test
    void aLinkSignsInOnceAndSigningOutEndsEverySessionOfTheBrowser() {
        operator.signIn("overview");
        ServiceClient earlier = session();
        String link = operator.command("dashboard").strip();
        browser.open(link);
        browser.sees("#connection", "Live");
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("code=");
        ServiceClient session = session();
        assertThat(session.get("/api/session").get("role").asText()).isEqualTo("admin");

        browser.press("Sign out");
        browser.sees("main", "Sign in to Meshkeep");
        assertEnds(session);
        assertEnds(earlier);
        browser.open(link);
        browser.sees(".problem", "This link has been used");
        browser.type("[name=token]", "a-guess", Keys.ENTER);
        browser.sees(".problem", "The token is wrong");
        browser.fits("sign-in");
    }

    private static ServiceClient session() {
        return new ServiceClient(operator.service.url(), (String) browser.run("return localStorage['meshkeep.token']"));
    }

    private static void assertEnds(ServiceClient session) {
        eventually(() ->
                assertThatThrownBy(() -> session.get("/api/session")).hasMessageContaining("does not know this token"));
    }

    @Test
    void aReadOnlyTokenCanChangeNothing() {
        operator.signIn("workers");
        browser.press("Sign out");
        browser.type("[name=token]", Operator.READ_TOKEN, Keys.ENTER);
        browser.sees("header", "Read-only");
        new TreeMap<>(Map.of(
                        "workers",
                        List.of("Drain w1", "Cordon w1"),
                        "overview?container=c5",
                        List.of("Clear the store", "Clear the cache", "Set hint", "Pin"),
                        "entities?container=c0&key=ship",
                        List.of("Edit", "Delete", "Roll back", "Roll back the container")))
                .forEach((view, names) -> {
                    browser.go(view);
                    names.forEach(name ->
                            eventually(() -> assertThat(browser.control(name).isEnabled())
                                    .as(name)
                                    .isFalse()));
                });

        // The service refuses too, whatever the page allows.
        for (String path : List.of(
                "workers/drain",
                "workers/cordon",
                "containers/hint",
                "containers/pin",
                "persistence/clear",
                "cache/clear",
                "tools/edit",
                "tools/delete",
                "tools/rollback",
                "tools/release",
                "containers/unpark",
                "messages",
                "messages/retry",
                "messages/discard",
                "session/link")) {
            Object status = browser.run(
                    "return import('./ui/api.js').then(api => api.post(arguments[0], {workerId: 'w1'})).catch(error => error.status)",
                    path);
            assertThat(status).as(path).isEqualTo(403L);
        }
        assertUntouched();
    }

    private static void assertUntouched() {
        JsonNode state = operator.state();
        assertThat(state.get("workers").findValuesAsText("cordoned")).containsOnly("false");
        assertThat(state.get("workers").findValuesAsText("drainOrdered")).containsOnly("false");
        assertThat(operator.api().get("/api/store/count").get("count").asInt()).isEqualTo(5);
    }

    @Test
    void anotherSitesPageCannotTriggerAnAction() throws IOException {
        operator.signIn("workers");
        byte[] page = """
            <iframe name=sink></iframe><iframe id=framed></iframe>
            <form method=post target=sink action=URL/api/persistence/clear></form>
            <script>
            const body = '{"workerId":"w1"}';
            const loaded = frame => new Promise(done => frame.onload = done);
            window.tried = Promise.allSettled([
              fetch('URL/api/workers/cordon', {method: 'POST', body, mode: 'no-cors', credentials: 'include'}),
              fetch('URL/api/workers/cordon', {method: 'POST', body, headers: {'X-Nebula-Token': 'TOKEN'}}),
              loaded(document.querySelector('[name=sink]')), loaded(framed)]);
            framed.src = 'URL/#/workers';
            document.forms[0].submit();
            </script>""".replace("URL", operator.service.url().toString())
                .replace("TOKEN", operator.service.adminToken())
                .getBytes(UTF_8);
        // Another port of the same host is the hardest case: a cookie would go along, SameSite or not.
        HttpServer site =
                HttpServer.create(new InetSocketAddress(operator.service.url().getHost(), 0), 0);
        site.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, page.length);
                exchange.getResponseBody().write(page);
            }
        });
        site.start();
        try {
            browser.open("http://%s:%d/"
                    .formatted(
                            operator.service.url().getHost(), site.getAddress().getPort()));
            assertThat(browser.run("return tried.then(all => all.map(one => one.status).join())"))
                    .isEqualTo("fulfilled,rejected,fulfilled,fulfilled");
            assertThat(browser.faults()).anyMatch(fault -> fault.contains("frame-ancestors"));
        } finally {
            site.stop(0);
        }
        assertUntouched();
    }

    @Test
    void markupStaysText() {
        operator.signIn("plan");
        browser.sees(".cohesion [data-key=Holds]", MARKUP, "left");
        browser.sees(".cohesion [data-key='Portal links']", "Waiting for " + MARKUP);
        assertThat(browser.all("main img")).isEmpty();
        browser.go("entities");
        browser.type("[name=search]", "<img", Keys.ENTER);
        browser.sees(".results", "1 entity", MARKUP);
        browser.click(".found a");
        browser.sees(".entity h2", MARKUP);
        browser.sees(".entity table", MARKUP);
        browser.press("Edit");
        browser.sees("dialog h2", MARKUP);
        assertThat(browser.all("main img, dialog img")).isEmpty();
        assertThatThrownBy(() -> browser.run("document.body.innerHTML = '<b>'")).hasMessageContaining("TrustedHTML");
        assertThat(browser.faults()).isNotEmpty().allMatch(fault -> fault.contains("TrustedHTML"));
    }

    @Test
    void theMapAndTheOrdersWorkFromTheKeyboard() {
        operator.signIn("overview?container=c44");
        browser.sees(".inspector", "c44");
        // The map is painted in the frame after its data, and the keys go by what is painted.
        eventually(() -> assertThat(browser.shareOfMap("w1")).isPositive());
        browser.find("canvas").sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_UP);
        browser.sees(".inspector", "c55");
        browser.pressWith(Keys.ENTER, "Set hint");
        browser.sees("dialog", "Hint for c55");
        browser.driver.switchTo().activeElement().sendKeys("sem=1");
        browser.repeat(() -> browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER), "dialog .problem", "hint");
        browser.type("dialog input", "seam=0.5");
        browser.confirm("Set hint");
        browser.sees(".inspector", "seam=0.5");

        browser.control("Workers").sendKeys(Keys.ENTER);
        browser.press("Cordon w2");
        browser.sees("[data-key=w2]", "Uncordon");
        assertThat(browser.driver.switchTo().activeElement().getText())
                .as("the focus, after updates")
                .isEqualTo("Uncordon");
        browser.pressWith(Keys.SPACE, "Uncordon w2");
        browser.lacks("[data-key=w2]", "Uncordon");
    }

    @Test
    void everyViewFitsALaptopAndAPhone() {
        operator.signIn("overview");
        for (Map.Entry<String, String> view : VIEWS) {
            browser.go(view.getKey());
            browser.sees(view.getValue(), "");
            browser.fits(view.getKey());
        }
    }

    @Test
    void onAPhoneATappedContainersDetailsAreOnTheScreen() {
        operator.signIn("overview");
        browser.emulate(360, 640, "light");
        try {
            browser.repeat(() -> browser.clickMap(10, 10), ".inspector", "Lease epoch");
            eventually(() -> assertThat(browser.run("""
                const {top, bottom} = document.querySelector('.inspector').getBoundingClientRect();
                return top > 0 && bottom <= innerHeight""")).isEqualTo(true));
        } finally {
            browser.emulate(1366, 768, "light");
        }
    }

    @Test
    void statusShowsTheSameFactsInATerminal() throws IOException {
        eventually(() -> assertThat(operator.command("status"))
                .startsWith("HEALTHY")
                .contains("100 active", "rocksdb, connected, 5 entities", "Holds", "c1 on w", "7: 1 members")
                .containsPattern("w3 +active +\\d+%"));
        assertThat(Json.MAPPER.readTree(operator.command("status", "--json")).get("containers"))
                .hasSize(Operator.CONTAINERS);
    }

    @Test
    @Order(LATE)
    void aKilledWorkersContainersComeBackOnTheMap() throws IOException {
        operator.signIn("overview");
        eventually(() -> assertThat(browser.shareOfMap("w3")).isGreaterThan(0.15));
        operator.w3.kill();
        browser.sees(".crew [data-key=w3]", "dead");
        browser.sees(".news", "w3's", "containers are back");
        browser.photograph("recovered");
        // A corner of each container keeps the old colour for a while.
        eventually(() ->
                assertThat(browser.shareOfMap("w1") + browser.shareOfMap("w2")).isGreaterThan(0.85));
        eventually(() -> assertThat(browser.shareOfMap("w3")).isLessThan(0.1));

        browser.press("Plan");
        browser.sees(".plan", "Moves", "w3");
        browser.press("Timeline");
        browser.sees(".timeline", "w3 was declared dead: ", "w3 is fenced", "from w3 to w");
        try (var metrics = operator.api().open("GET", "/metrics", null)) {
            assertThat(new String(metrics.readAllBytes(), UTF_8))
                    .containsPattern("meshkeep_worker_deaths_total [1-9]")
                    .containsPattern("meshkeep_fences_total [1-9]")
                    .containsPattern("meshkeep_recoveries_total [1-9]")
                    .containsPattern("meshkeep_workers [12]")
                    .containsPattern("meshkeep_scale_desired_workers [1-3]");
        }
    }

    @Test
    @Order(LATE + 1)
    void whileTheServiceHangsNothingPassesAsLiveAndSigningOutWorks() {
        operator.signIn("workers");
        ServiceClient session = session();
        browser.press("Drain w1");
        operator.service.process().pause();
        try {
            browser.sees("#banner", "Not live", "What you see is");
            browser.sees("#health", "Unknown");
            browser.sees("dialog", "not live");
            assertThat(browser.control("Drain").isEnabled()).isFalse();
            browser.run("document.querySelector('dialog form').requestSubmit()");
            browser.photograph("not-live");
            browser.press("Cancel");
            assertThat(browser.control("Drain w1").isEnabled()).isFalse();
            assertThat(browser.find("main").getCssValue("filter")).contains("grayscale");

            browser.press("Sign out");
            browser.sees("main", "Sign in to Meshkeep");
            assertThat(browser.run("return localStorage.length + sessionStorage.length"))
                    .isEqualTo(0L);
        } finally {
            operator.service.process().resume();
        }
        assertEnds(session);
        assertThat(operator.state().get("workers").findValuesAsText("drainOrdered"))
                .containsOnly("false");
    }

    @Test
    @Order(LATE + 2)
    void aDrainEmptiesAWorkerAndAClearNeedsTheMeshsName() throws InterruptedException {
        operator.signIn("workers");
        // The hold on c1 is renewed for ever, so its owner cannot be drained. A long pause may have had it dealt anew.
        AtomicReference<String> held = new AtomicReference<>();
        eventually(() -> {
            JsonNode state = operator.state();
            held.set(state.at("/cohesion/holds/0/worker").asText());
            assertThat(held.get()).isIn("w1", "w2");
            assertThat(state.at("/containerStates/active").asInt()).isEqualTo(Operator.CONTAINERS);
        });
        String other = held.get().equals("w1") ? "w2" : "w1";
        browser.press("Drain " + other);
        browser.press("Drain");
        browser.sees("[data-key=%s]".formatted(other), "drained");
        assertThat(operator.command("worker", "drain", other, "--wait", "60")).contains(other + " is drained");

        operator.stopVillages();
        browser.press("Overview");
        browser.press("Clear the store");
        browser.type("dialog input", "yes");
        browser.press("Clear the store");
        browser.sees("dialog .problem", "not this mesh's name");
        browser.photograph("clear");
        browser.type("dialog input", "meshkeep");
        browser.press("Clear the store");
        browser.sees(".persistence", "Entities 0");
        eventually(() -> assertThat(browser.all(".cohesion")).isEmpty());
        browser.press("Timeline");
        browser.sees(".timeline", "The world is cleared: 5 records were deleted");
        browser.photograph("cleared");
    }
}
