package dev.meshkeep.it.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.it.Cli;
import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.state.StateBlob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No edit, save or rollback from outside undoes play that its author has not seen, or makes gold. */
class ToolsAndPlayTest {
    private static final RealMesh MESH = Infrastructure.mesh();
    private static final Operator OPERATOR = new Operator(MESH);

    private static Bank bank;

    @BeforeAll
    static void start(@TempDir Path temp) throws IOException {
        String world = Stream.of("hall", "vault", "cellar", "attic", "dock", "cave, scope: dungeon")
                .map(id -> "  - {id: %s, center: [0, 0, 0], size: 64}\n".formatted(id))
                .collect(Collectors.joining("", "containers:\n", ""));
        MESH.with("world", Files.writeString(temp.resolve("world.yaml"), world).toString())
                .start();
        bank = new Bank(MESH.config());
        bank.open("hall", 0);
    }

    @AfterAll
    static void stop() {
        bank.close();
        MESH.close();
    }

    @Test
    void anEditConflictsWithLootThatIsNotSavedYet() {
        Bank.Purse ada = bank.logIn("ada");
        long version = OPERATOR.json("get", "ada").at("/record/version").asLong();
        bank.call(() -> ada.bag.add("sword"));

        assertThat(OPERATOR.refusal("edit", "ada", "bag=[\"rope\"]", "--force", "--if-version", version))
                .containsPattern("bag is now \\[sword]|at version");
        bank.awaitAlive("ada", player -> player.bag.equals(List.of("sword")));
    }

    @Test
    void ofTwoEditorsWhoSawTheSameGoldTheSecondIsToldThePresentValue() {
        bank.logIn("bob");
        OPERATOR.text("edit", "bob", "gold=500", "--seen", "gold=0");

        assertThat(OPERATOR.refusal("edit", "bob", "gold=200", "--seen", "gold=0"))
                .contains("gold is now 500");
        bank.logOut("bob");
        assertThat(OPERATOR.refusal("edit", "bob", "gold=200", "--seen", "gold=0"))
                .contains("gold is now 500");
        OPERATOR.text("edit", "bob", "gold-=100");
        assertThat(bank.logIn("bob").gold).isEqualTo(400);
    }

    @Test
    void anOnlinePlayerIsEditedInPlayAndTheGameIsTold() {
        Bank.Purse cy = bank.logIn("cy");
        List<String> bag = bank.call(() -> cy.bag);
        bank.earnQuietly("cy", 5);

        IntStream.range(0, 8)
                .parallel()
                .forEach(i -> OPERATOR.text("edit", "cy", "gold+=500", "--force", "--reason", "gift"));
        assertThat(OPERATOR.field("cy", "gold").asInt()).isEqualTo(4_005);
        assertThat(OPERATOR.refusal("edit", "cy", "gold+=2147483647")).contains("gold is 4005", "cannot take");
        assertThat(OPERATOR.refusal("edit", "cy", "owner+=1")).contains("no number");
        assertThat(OPERATOR.refusal("edit", "cy", ".stowed=true")).contains("--force");
        OPERATOR.text("edit", "cy", ".containerId=vault", ".position=[1,2,3]");

        assertThat(bank.call(() -> cy.gold + " " + cy.pose.position().z())).isEqualTo("4005 3.0");
        assertThat(bank.call(() -> cy.bag)).isSameAs(bag);
        assertThat(OPERATOR.text("history", "cy")).contains("gift", "gold: 3505 -> 4005", "hall");
        assertThat(bank.heard)
                .doesNotContain("cy left")
                .filteredOn("cy edited [gold]: gift"::equals)
                .hasSize(8);
        bank.logOut("cy");
    }

    @Test
    void aRecordThatAWorkerHasWrittenSinceItWasReadIsAConflict() {
        bank.logIn("dee");
        StoredEntity read = OPERATOR.store().get("dee").orElseThrow();
        bank.earn("dee", 70, "");
        bank.logOut("dee");

        assertThat(OPERATOR.store().save(List.of(read)))
                .extracting(Refused::getCause)
                .containsExactly(Refusal.VERSION_CONFLICT);
        assertThat(OPERATOR.field("dee", "gold").asInt()).isEqualTo(70);
        assertThat(OPERATOR.store().save(List.of(OPERATOR.store().get("dee").orElseThrow())))
                .isEmpty();

        String burnt = bank.open("hall", 9);
        read = OPERATOR.store().get(burnt).orElseThrow();
        bank.destroy(burnt);
        assertThat(OPERATOR.store().save(List.of(read))).hasSize(1);
    }

    @Test
    void aForcedSaveOrDeleteDoesNotTakeWhatWasNotSavedYet() {
        String key = bank.open("hall", 1);
        JsonNode read = admin().get("/api/store/record?key=" + key).path("record");
        bank.earnQuietly(key, 1);
        assertThat(admin().post("/api/store/save?force=true", Map.of("records", List.of(read)))
                        .path("refused"))
                .hasSize(1);
        bank.awaitAlive(key, purse -> purse.gold == 2);

        long version = OPERATOR.json("get", key).at("/record/version").asLong();
        bank.earnQuietly(key, 1);
        assertThat(OPERATOR.refusal("delete", key, "--force", "--if-version", version))
                .contains("at version");
        bank.awaitAlive(key, purse -> purse.gold == 3);
    }

    @Test
    void noToolEndsTheSavesOfAGameThatWritesOverHttp() throws IOException {
        String save = "{'key':'neb','containerId':'far','epoch':3,'version':1}";
        OPERATOR.save(save);
        long before = OPERATOR.mark();

        OPERATOR.text("edit", "neb", ".name=edited");
        OPERATOR.save(save.replace("far", "further"));
        OPERATOR.text("rollback", "--key", "neb", "--to", before, "--confirm");
        OPERATOR.save(save);
        OPERATOR.text("delete", "neb");
        OPERATOR.text("rollback", "--key", "neb", "--to", before, "--confirm");
        OPERATOR.save(save);
    }

    @Test
    void plainTextIsNotTakenForTheBytesOfAnUndeclaredField() throws IOException {
        OPERATOR.save(
                "{'key':'supply','prefabName':'SupplyCrate','state':'AQIAEQBTdXBwbHlDcmF0ZS5BbW1vBAAUAAAAEwBTdXBwbHlDcmF0ZS5Jc09wZW4BAAE='}");

        for (String amount : List.of("50", "5000", "MgAAAA==")) {
            assertThat(OPERATOR.refusal("edit", "supply", "SupplyCrate.Ammo=" + amount))
                    .contains("{\"base64\"");
        }
        OPERATOR.text("edit", "supply", "SupplyCrate.Ammo={\"base64\":\"MgAAAA==\"}");
        assertThat(OPERATOR.field("supply", "SupplyCrate.Ammo").asText()).isEqualTo("MgAAAA==");
    }

    @Test
    void aStateThatNoWorkerCouldLoadIsNotSaved() {
        String shortGold = Base64.getEncoder().encodeToString(StateBlob.of(Map.of("gold", new byte[1])));
        for (String state : List.of("AQIA", shortGold)) {
            Map<String, String> record = Map.of("key", "broken", "prefabName", "purse", "state", state);
            assertThat(admin().post("/api/store/save", Map.of("records", List.of(record)))
                            .at("/refused/0/cause")
                            .asText())
                    .isEqualTo("INVALID");
        }
    }

    @Test
    void anEditMovesAnEntityOnlyToAPlaceThatExistsInItsScope() {
        String key = bank.open("hall", 1);

        assertThat(OPERATOR.refusal("edit", key, ".containerId=hal", "--force"))
                .contains("there is no container 'hal'");
        assertThat(OPERATOR.refusal("edit", key, ".containerId=", "--force")).contains("needs a container");
        assertThat(OPERATOR.refusal("edit", key, ".containerId=cave", "--force"))
                .contains("in the scope 'dungeon'");
        assertThat(OPERATOR.refusal("edit", key, ".scopeKey=dungeon", "--force"))
                .contains("hall is in the scope ''");
        OPERATOR.text("edit", key, ".containerId=cave", ".scopeKey=dungeon");
        assertThat(OPERATOR.keys("list", "--scope", "dungeon")).containsExactly(key);

        String ship = bank.launch("hall");
        bank.board(bank.open("hall", 0), ship);
        assertThat(OPERATOR.refusal(
                        "edit", ship, ".containerId=cave", ".scopeKey=dungeon", ".prefabName=Ark", "--force"))
                .contains("has cargo");
    }

    @Test
    void aRollbackWithPartnersOutsideIsRefusedUnlessTheyAreIncluded() {
        String payer = bank.open("cellar", 100);
        String fence = bank.open("hall", 0);
        String buyer = bank.open("hall", 0);
        long before = OPERATOR.mark();
        bank.smuggle(payer, fence, 60);
        bank.pay("resale", fence, buyer, 25);
        long after = OPERATOR.mark();

        assertThat(OPERATOR.refusal("rollback", "--container", "cellar", "--to", before, "--confirm"))
                .contains("outside it are " + fence + ";", "--partners include");
        assertThat(bank.heard).doesNotContain(payer + " left");

        OPERATOR.text("rollback", "--container", "cellar", "--to", before, "--confirm", "--partners", "include");
        Map.of(payer, 100, fence, 0, buyer, 0)
                .forEach((key, gold) -> bank.awaitAlive(key, purse -> purse.gold == gold));
        // Going forward again brings the trades back, and must not do that on one side only.
        assertThat(OPERATOR.refusal("rollback", "--key", buyer, "--to", after, "--confirm"))
                .contains(fence);
    }

    @Test
    void whatExistsNeitherThenNorNowIsNoPartner() {
        String payer = bank.open("attic", 100);
        String finder = bank.open("attic", 0);
        long before = OPERATOR.mark();
        bank.smuggle(payer, finder, 60);

        assertThat(OPERATOR.json("rollback", "--container", "attic", "--to", before, "--confirm")
                        .path("partners"))
                .isEmpty();
        bank.awaitAlive(payer, purse -> purse.gold == 100);
    }

    @Test
    void undoingADeleteBringsBackTheCargoOfTheMomentBefore() {
        String ship = bank.launch("dock");
        String cargo = bank.open("dock", 5);
        bank.board(cargo, ship);

        for (Runnable delete :
                List.<Runnable>of(() -> bank.destroy(ship), () -> OPERATOR.text("delete", ship, "--force"))) {
            OPERATOR.mark();
            delete.run();
            await().atMost(Operator.PATIENCE)
                    .until(() -> OPERATOR.store().get(ship).isEmpty());
            OPERATOR.text("rollback", "--key", ship, "--undo-delete", "--confirm");

            assertThat(OPERATOR.keys("list", "--carrier", ship)).containsExactly(cargo);
            bank.awaitAlive(cargo, purse -> purse.gold == 5);
            assertThat(OPERATOR.refusal("rollback", "--key", ship, "--undo-delete", "--confirm"))
                    .contains("exists again");
        }
    }

    @Test
    void goldIsExactAfterRollbacksDuringPlayOneOfThemKilledHalfWay() throws IOException {
        Cli drill = Cli.run("drill", "rollback", "--quick", "--json");

        assertThat(drill.exit()).as(drill.err()).isZero();
        assertThat(Json.MAPPER.readTree(drill.out()).path("exact").asInt()).isEqualTo(3);
    }

    private static ServiceClient admin() {
        return new ServiceClient(MESH.url(), MESH.adminToken());
    }
}
