package dev.meshkeep.it.dashboard;

import static dev.meshkeep.it.dashboard.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.it.Cli;
import dev.meshkeep.it.dashboard.Market.Item;
import dev.meshkeep.it.dashboard.Market.Ore;
import dev.meshkeep.it.dashboard.Market.Player;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.worker.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Tickets, as a support desk settles them. Each test has entities of its own. */
class SupportTest {
    private static final int CARGO = 1_033;

    @RegisterExtension
    static final Desk DESK = new Desk();

    private static RealMesh mesh;
    private static Market market;
    private static Browser browser;
    private static ServiceClient api;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        mesh = DESK.own(RealMesh.embedded())
                .with(
                        "world",
                        Files.writeString(folder.resolve("world.yaml"), Village.world(2))
                                .toString())
                .with("token", "sam sams-token, kim kims-token")
                .with("worker-timeout", "60s")
                .start();
        Files.writeString(mesh.dataFolder().resolve("token"), "sams-token");
        Market.leaveARelic(mesh.config());
        market = DESK.own(new Market(mesh.config()));
        browser = DESK.openBrowser();
        api = new ServiceClient(mesh.url(), "kims-token");
        browser.signIn(mesh.url(), "sams-token", "timeline");

        eventually(() -> assertThat(market.isReady()).isTrue());
    }

    @AfterEach
    void putAway() {
        market.tolerant = true;
        browser.go("timeline");
        browser.sees(".timeline", "");
    }

    private static Map<String, JsonNode> stored(String key) {
        return api.get(ServiceClient.withQuery("/api/tools/entity", Map.of("key", key)))
                .get("fields")
                .valueStream()
                .collect(Collectors.toMap(field -> field.get("name").asText(), field -> field.get("value")));
    }

    /** A time at which the store had all that it has now, and nothing that comes after this call. */
    private static long now() {
        api.get("/api/store/count");
        long nowMs = System.currentTimeMillis();
        eventually(() -> assertThat(System.currentTimeMillis()).isGreaterThan(nowMs));
        return nowMs;
    }

    @Test
    void oneBoxFindsByAnyPartOfAKeyOrNameAndFieldsFilterAndSort() {
        market.login("player:76561198000001", "Ada Lovelace");
        market.change(market.login("player:76561198000002", "Grace"), grace -> grace.gold = 2_000);
        browser.go("entities");
        for (String words : List.of("lovelace", "76561198000001")) {
            browser.type("[name=search]", words, Keys.ENTER);
            // The address changes before the page follows it, and the form is then filled in anew.
            browser.sees(".found a[href*='search=%s']".formatted(words), "Ada");
            browser.sees(".results", "1 entity", "Ada");
            browser.lacks(".results", "Was it deleted?");
        }
        browser.type("[name=search]", "Player:7656");
        browser.type("[name=type]", "player");
        browser.choose("[name=sort]", "-gold");
        browser.sees(".found li:first-child", "Grace", "gold 2000");
        browser.sees(".summary", "2 entities");

        browser.choose(".search [name=field]", "gold");
        browser.choose("[name=operator]", "<");
        browser.type("[name=value]", "1,500", Keys.ENTER);
        browser.sees(".results", "1 entity", "Ada", "gold 100");
        browser.fits("search");
        browser.press("Remove the filter gold<1500");
        browser.sees(".summary", "2 entities");
        browser.type("[name=search]", "nobody", Keys.ENTER);
        browser.sees(".results", "0 entities", "Was it deleted?");
    }

    @Test
    void aChangeIsFoundBehindAnyAmountOfMovement() {
        Player walker = market.login("player:walker", "Walker");
        market.change(walker, one -> one.gold = 40);
        market.change(walker, one -> one.gold = 975);
        long paidMs = now();
        // The store keeps one of a worker's moves a second, and every one of a game that saves over HTTP.
        market.play(worker -> worker.release(walker));
        ObjectNode record =
                (ObjectNode) api.get("/api/store/record?key=player:walker").get("record");
        record.remove("version");
        api.post(
                "/api/store/save",
                Map.of(
                        "records",
                        IntStream.rangeClosed(1, 260)
                                .mapToObj(step -> record.deepCopy().putPOJO("position", List.of(step, 0, 0)))
                                .toList()));

        browser.go("entities?key=player:walker");
        browser.sees(".history li:first-child", "40 → 975", "a quest");
        browser.choose(".history [name=field]", "gold");
        eventually(() -> assertThat(browser.find(".plot svg").getDomAttribute("aria-label"))
                .contains("between 40 and 975"));
        browser.run("document.querySelector('.history').scrollIntoView()");
        browser.fits("history");

        browser.go("entities?key=player:walker&movement=true");
        browser.sees(".history li:first-child", "[260, 0, 0]");
        for (int rows = 50; rows < 260; rows += 50) {
            browser.sees(".history li:nth-child(%d)".formatted(rows), "[%d, 0, 0]".formatted(261 - rows));
            browser.press("Show older versions");
        }
        browser.sees(".history li:nth-child(260)", "[1, 0, 0]");
        browser.sees(".history", "40 → 975", "has nothing older");

        browser.setTime(".history [name=until]", paidMs - 3_600_000);
        browser.press("Go");
        browser.sees(".history", "No version is kept here");
        browser.go("entities?key=player:walker&movement=true&until=" + paidMs);
        browser.sees(".history li:first-child", "40 → 975");
    }

    @Test
    void aTradeAndAMessageLeadToTheirOtherSides() {
        Player seller = market.login("player:seller", "Seller");
        Player buyer = market.login("player:buyer", "Buyer");
        market.play(worker -> worker.together("sale:1", List.of(seller, buyer), tx -> {
            buyer.gold -= 30;
            seller.gold += 30;
        }));
        market.play(worker -> worker.together(
                "gift:1",
                List.of(seller),
                tx -> tx.send("player:buyer", Market.GIFT, new Market.Gift(seller.bag.remove(0), "thanks"))));

        browser.go("entities?key=player:seller");
        browser.sees(".history", "Saved together, as sale:1");
        browser.click(".history a[href*='mark=sale']");
        browser.sees(".entity h2", "player:buyer");
        browser.sees(".history .marked", "100 → 70");

        browser.go("entities?key=player:buyer");
        browser.sees(".history", "Handled a message");
        browser.press("a message");
        browser.sees("dialog", "gift", "thanks");
        browser.press("player:seller");
        browser.sees(".history .marked", "Sent a message to player:buyer", "− {\"id\": \"rope\"");
    }

    @Test
    void anEntityThatAwaitsAnUpgradeIsEditedOnlyKnowingly() {

        browser.go("entities?key=relic:1");
        browser.press("Edit");
        browser.type("dialog [name=weight]", "+2");
        browser.press("Save");
        browser.sees("dialog .problem", "not yet upgraded", "Tick the box");
        assertThat(stored("relic:1").get("weight").asInt()).isOne();

        browser.click("dialog [name='#as-stored']");
        browser.press("Save");
        browser.sees(".history li:first-child", "1 → 3");
    }

    @Test
    void anOnlinePlayerIsEditedWithoutLosingWhatHeEarns() {
        Player bob = market.login("player:bob", "Bob");
        browser.go("entities?key=player:bob");
        browser.sees(".entity", "Alive on w1");
        market.change(bob, one -> one.gold = Village.SERIAL);
        browser.sees(".entity", Long.toString(Village.SERIAL));

        browser.press("Edit");
        market.change(bob, one -> one.gold = 150);
        eventually(() -> assertThat(browser.find("dialog [name=gold]").getDomProperty("value"))
                .isEqualTo("150"));
        browser.type("dialog [name=gold]", "null");
        browser.press("Save");
        browser.sees("dialog .problem", "gold takes a whole number");
        browser.type("dialog [name=gold]", "1,500");
        api.post("/api/tools/edit", Map.of("key", "player:bob", "add", Map.of("gold", 7), "reason", "ticket 12"));
        browser.press("Save");
        browser.sees("dialog", "from 150 to 157", "saved by", "ticket 12", "Nothing was saved");
        assertThat(stored("player:bob").get("gold").asLong()).isEqualTo(157);
        browser.fits("edit");

        browser.press("Take the new value of gold");
        browser.type("dialog [name=gold]", "+500");
        browser.type("dialog [name=nick]", "null");
        browser.type("dialog [name=lean]", "2");
        browser.choose("dialog [name=rank]", "KNIGHT");
        browser.press("Remove bag.0");
        browser.type("dialog [name='bag.1.count']", "+2");
        browser.press("Add to bag");
        browser.type("dialog [name='bag.2.id']", "sword");
        market.change(bob, one -> one.gold = Village.SERIAL);
        browser.press("Save");
        browser.sees(".history li:first-child", "KNIGHT");
        Map<String, JsonNode> saved = stored("player:bob");
        assertThat(saved.get("gold").asLong()).isEqualTo(Village.SERIAL + 500);
        assertThat(saved.get("lean").asInt())
                .as("a field that was a negative zero")
                .isEqualTo(2);
        assertThat(saved.get("nick").textValue()).isEqualTo("null");
        assertThat(saved.get("bag")).hasToString("[{\"id\":\"apple\",\"count\":5},{\"id\":\"sword\",\"count\":0}]");
    }

    @Test
    void aDeleteCountsAllTheCargoIsLeftByGoingBackAndCanBeUndone() {
        Ore barge = market.mine("barge", "c1");
        market.play(worker -> {
            for (int i = 0; i < CARGO; i++) worker.spawn(Market.ORE, new Ore(), Place.aboard(barge));
            return worker.flush();
        });
        market.mine("ore:0003", "c2");
        browser.go("entities?key=barge");
        browser.press("Delete");
        browser.sees("dialog", "1,033 entities");
        browser.press("Cancel");
        browser.press("10 of 1,033: list all");
        browser.sees(".summary", "50 of 1,033 entities");

        browser.go("entities?key=ore:0003");
        browser.sees(".entity", "ore:0003", "weight");
        browser.press("Delete");
        browser.driver.navigate().back();
        browser.seesNoDialog();
        browser.driver.navigate().forward();
        browser.sees(".entity", "ore:0003", "weight");
        browser.press("Delete");
        browser.sees("dialog", "in play on w1");
        browser.press("Delete");
        browser.sees(".entity", "No entity has this key now");
        browser.press("Undo the delete");
        browser.sees(".dry-run", "1 recreate");
        browser.press("Bring it back");
        browser.sees(".entity", "Alive on w1");
    }

    @Test
    void thePublicWorldIsRolledBackAfterADryRunThatShowsWhatIsLost() {
        Ore vein = market.mine("vein", "c3");
        market.mine("a-rock", "c3");
        long beforeMs = now();
        market.change(vein, ore -> ore.weight = 9);
        market.play(worker -> {
            for (int i = 0; i < CARGO; i++)
                worker.spawn(
                        Market.ORE, new Ore(), Place.in(worker.container("c3").orElseThrow()));
            return worker.flush();
        });

        browser.go("entities?search=vein");
        browser.type("[name=scope]", "public world", Keys.ENTER);
        long rollbacks = rollbacksInTheTimeline();
        browser.press("Roll back the scope");
        browser.setTime("dialog [name=at]", beforeMs);
        browser.press("Dry run");
        browser.sees(
                ".dry-run",
                "1,033 delete",
                "1 restore",
                "unchanged",
                "100 of 1,033",
                "whatever is created here is deleted");
        browser.sees(".dry-run [data-key=Deleted] li", "created since", "weight");
        browser.sees(".dry-run [data-key=Restored] li", "vein", "9 → 1");
        browser.fits("rollback");
        assertThat(rollbacksInTheTimeline()).isEqualTo(rollbacks);

        market.mine("latecomer", "c3");
        browser.press("Roll back");
        browser.sees("dialog", "Not as in the dry run 1", "latecomer", "delete");
        browser.press("Close");
        eventually(() -> assertThat(rollbacksInTheTimeline()).isEqualTo(rollbacks + 1));
        assertThat(stored("vein").get("weight").asInt()).isEqualTo(1);
        eventually(() -> assertThat(market.isReady()).isTrue());
    }

    private static long rollbacksInTheTimeline() {
        return api.get("/api/events").findValuesAsText("text").stream()
                .filter("rollback by sam"::equals)
                .count();
    }

    @Test
    void aMessageIsSentFromAFormWaitsAndAsADeadLetterIsRetriedOrDiscarded() {
        Player eve = market.login("player:eve", "Eve");
        market.play(worker -> worker.release(eve));
        browser.go("entities?key=player:eve");
        browser.press("Send a message");
        browser.type("dialog [name='item.id']", "crown");
        browser.type("dialog [name='item.count']", "1");
        browser.type("dialog [name=note]", Village.MARKUP);
        browser.fits("send");
        browser.press("Send");
        browser.sees(".mailbox", "waiting", "crown", Village.MARKUP);

        market.tolerant = false;
        api.post(
                "/api/messages",
                Map.of(
                        "to",
                        "player:eve",
                        "type",
                        "gift",
                        "idempotencyKey",
                        "junk",
                        "body",
                        new Market.Gift(new Item("junk", 1), "")));
        market.login("player:eve", "Eve");
        browser.press("Stuck");
        browser.sees(".dead-letters", "crown", "junk", "Refused: the bag is full");
        browser.fits("dead-letters");
        market.tolerant = true;
        browser.click(".dead-letters [data-key$=junk] .danger");
        browser.press("Discard");
        browser.lacks(".dead-letters", "junk");
        browser.press("Retry");
        browser.lacks(".dead-letters", "crown");
        eventually(() -> assertThat(stored("player:eve").get("bag").findValuesAsText("id"))
                .containsExactly("rope", "apple", "crown"));
    }

    @Test
    void anEntityThatTheGameThrowsAtIsListedAndReleased() {
        Ore dust = market.mine("dust", "c2");
        market.change(dust, ore -> ore.weight = 0);
        market.tolerant = false;
        market.play(worker -> worker.release(dust));
        api.post("/api/tools/edit", Map.of("key", "dust", "record", Map.of("name", "Dust")));

        browser.go("stuck");
        browser.sees(".set-aside", "dust", "it weighs nothing");
        browser.sees("#health", "Degraded", "dust is set aside");
        assertThat(Cli.run("status", "--data", mesh.dataFolder().toString()).out())
                .contains("dust in c2");
        browser.fits("set-aside");
        market.tolerant = true;
        browser.press("Release dust");
        browser.lacks(".set-aside", "dust");
        browser.go("entities?key=dust");
        browser.sees(".entity", "Alive on w1");
    }
}
