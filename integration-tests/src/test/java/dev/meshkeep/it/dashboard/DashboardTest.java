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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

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
            Map.entry("timeline", ".timeline li"));

    private static Operator operator;
    private static Browser browser;

    @BeforeAll
    static void start() {
        operator = new Operator();
        browser = operator.browser;
        operator.begin();
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.faults()).isEmpty();
    }

    @AfterAll
    static void stop() {
        if (operator != null) operator.close();
    }

    @Test
    void aLinkSignsInOnceAndSigningOutEndsItsSession() {
        String link = operator.command("dashboard").strip();
        browser.open(link);
        browser.sees("#connection", "Live");
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("code=");
        ServiceClient session = new ServiceClient(
                operator.service.url(), (String) browser.run("return localStorage['meshkeep.token']"));
        assertThat(session.get("/api/session").get("role").asText()).isEqualTo("admin");

        browser.press("Sign out");
        browser.sees("main", "Sign in to Meshkeep");
        assertThatThrownBy(() -> session.get("/api/state")).hasMessageContaining("does not know this token");
        browser.open(link);
        browser.sees(".problem", "This link has been used");
        browser.type("[name=token]", "a-guess", Keys.ENTER);
        browser.sees(".problem", "The token is wrong");
        browser.photograph("sign-in");
    }

    @Test
    void anEntityIsFoundEditedAndRolledBack() {
        operator.signIn("entities");
        browser.type("[name=prefix]", "chest:a", Keys.ENTER);
        browser.sees(".results", "1 entity");
        browser.find(".found a").click();
        browser.sees(".entity", "chest:ada", "Old oak", Long.toString(Village.SERIAL));
        browser.sees(".entity", "Alive on\nw");

        browser.press("Edit");
        browser.type("dialog [name=gold]", "5");
        browser.type("dialog [name=serial]", "+=2");
        // Somebody else gives gold while the form is open.
        ServiceClient other = operator.api();
        other.post("/api/tools/edit", Map.of("key", "chest:ada", "add", Map.of("gold", 7)));
        browser.press("Save");
        browser.sees("dialog .problem", "gold is now 107");
        other.post("/api/tools/edit", Map.of("key", "chest:ada", "add", Map.of("gold", -7)));
        browser.photograph("edit");
        browser.press("Save");
        browser.sees(".history", "100 → 5");
        assertThat(stored("chest:ada", "gold")).isEqualTo(5);
        assertThat(stored("chest:ada", "serial")).isEqualTo(Village.SERIAL + 2);

        browser.press("Roll back to version 1");
        browser.sees(".dry-run", "1 restore");
        assertThat(stored("chest:ada", "gold")).as("after the dry run").isEqualTo(5);
        browser.photograph("rollback");
        browser.press("Roll back");
        browser.sees(".history", "5 → 100");
        assertThat(stored("chest:ada", "gold")).isEqualTo(100);
        browser.photograph("history");
    }

    @Test
    void aDeletedEntityKeepsItsHistoryAndCanBeBroughtBack() {
        operator.signIn("entities?key=chest:bob");
        browser.press("Delete");
        browser.find("dialog [type=checkbox]").click();
        browser.press("Delete");
        browser.sees(".entity", "No entity has this key now");
        browser.press("Roll back to version 1");
        browser.sees(".dry-run", "1 recreate");
        browser.press("Roll back");
        browser.sees(".entity", "Old oak");
    }

    private static long stored(String key, String field) {
        return operator.api()
                .get(ServiceClient.withQuery("/api/tools/entity", Map.of("key", key)))
                .get("fields")
                .valueStream()
                .filter(row -> row.get("name").asText().equals(field))
                .findFirst()
                .orElseThrow()
                .get("value")
                .asLong();
    }

    @Test
    void aReadOnlyTokenCanChangeNothing() {
        operator.signIn("workers");
        browser.press("Sign out");
        browser.type("[name=token]", Operator.READ_TOKEN, Keys.ENTER);
        browser.sees("header", "Read-only");
        Map.of(
                        "workers",
                        List.of("Drain w1", "Cordon w1"),
                        "overview?container=c5",
                        List.of("Clear the store", "Clear the cache", "Set hint", "Pin"),
                        "entities?container=c0&key=ship",
                        List.of("Edit", "Delete", "Roll back", "Roll back the container"))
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
        browser.type("[name=prefix]", "<img", Keys.ENTER);
        browser.sees(".results", "1 entity", MARKUP);
        browser.find(".found a").click();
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
        browser.find("canvas").sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_UP);
        browser.sees(".inspector", "c55");
        browser.control("Set hint").sendKeys(Keys.ENTER);
        browser.driver.switchTo().activeElement().sendKeys("sem=1", Keys.ENTER);
        browser.sees("dialog .problem", "hint");
        browser.type("dialog input", "seam=0.5", Keys.ENTER);
        browser.sees(".inspector", "seam=0.5");

        browser.control("Workers").sendKeys(Keys.ENTER);
        eventually(() -> browser.control("Cordon w2").sendKeys(Keys.SPACE));
        browser.sees("[data-key=w2]", "cordoned");
        WebElement focused = browser.driver.switchTo().activeElement();
        assertThat(focused.getText()).as("the focus, after updates").isEqualTo("Uncordon");
        focused.sendKeys(Keys.SPACE);
        browser.sees("[data-key=w2]", "active");
    }

    @Test
    void everyViewFitsALaptopAndAPhoneInLightAndDark() {
        operator.signIn("overview");
        for (int width : new int[] {1366, 360}) {
            for (String scheme : List.of("dark", "light")) {
                browser.emulate(width, 768, scheme);
                eventually(() -> browser.find("html[data-theme=" + scheme + "]"));
                VIEWS.forEach(entry -> {
                    String view = entry.getKey();
                    browser.go(view);
                    browser.sees(entry.getValue(), "");
                    assertThat(browser.run("return document.documentElement.scrollWidth"))
                            .as(view)
                            .isEqualTo((long) width);
                    browser.photograph("%s-%d-%s".formatted(view.replaceAll("\\W", "-"), width, scheme));
                });
            }
        }
        browser.emulate(1366, 768, "light");
    }

    @Test
    void statusShowsTheSameFactsInATerminal() throws IOException {
        eventually(() -> assertThat(operator.command("status"))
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
        operator.workers.get("w3").kill();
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
                    .contains(
                            "meshkeep_worker_deaths_total 1.0",
                            "meshkeep_fences_total 1.0",
                            "meshkeep_recoveries_total 1.0",
                            "meshkeep_workers 2.0")
                    .containsPattern("meshkeep_scale_desired_workers [1-3]");
        }
    }

    @Test
    @Order(LATE + 1)
    void aLostConnectionIsNotPassedOffAsLiveData() {
        operator.signIn("workers");
        browser.sees("main", "w1");
        operator.service.process().pause();
        try {
            browser.sees("#banner", "Not live", "What you see is");
            browser.sees("#connection", "Not live");
            assertThat(browser.control("Drain w1").isEnabled()).isFalse();
            assertThat(browser.find("main").getCssValue("filter")).contains("grayscale");
            browser.photograph("not-live");
        } finally {
            operator.service.process().resume();
        }
        browser.sees("#connection", "Live");
    }

    @Test
    @Order(LATE + 2)
    void aDrainEmptiesAWorkerAndAClearNeedsTheMeshsName() {
        operator.signIn("workers");
        String held = operator.state().at("/containers/1/worker").asText();
        String other = held.equals("w1") ? "w2" : "w1";
        browser.press("Drain " + other);
        browser.press("Drain");
        browser.sees("[data-key=%s]".formatted(other), "drained");
        assertThat(operator.command("worker", "drain", other, "--wait", "60")).contains(other + " is drained");

        operator.workers.values().forEach(worker -> worker.kill());
        browser.press("Overview");
        browser.press("Clear the store");
        browser.type("dialog input", "yes", Keys.ENTER);
        browser.sees("dialog .problem", "not this mesh's name");
        browser.photograph("clear");
        browser.type("dialog input", "meshkeep", Keys.ENTER);
        browser.sees(".persistence", "Entities\n0");
        eventually(() -> assertThat(browser.all(".cohesion")).isEmpty());
        browser.sees(".latest", "The world is cleared: 5 records were deleted");
        browser.photograph("cleared");
    }
}
