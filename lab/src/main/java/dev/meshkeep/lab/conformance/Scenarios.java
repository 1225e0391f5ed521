package dev.meshkeep.lab.conformance;

import static dev.meshkeep.lab.conformance.JavaPeer.held;
import static dev.meshkeep.lab.conformance.Stage.EAST;
import static dev.meshkeep.lab.conformance.Stage.WEST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.worker.Place;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The script of each {@link Scenario}. Each begins with west on the driver and east on the Java worker. */
final class Scenarios {
    private Scenarios() {}

    static void restore(Stage stage) {
        String wagon = stage.java().spawn(JavaPeer.WAGON, 1, worker -> Place.in(EAST));
        String cargo = stage.java().spawn(JavaPeer.PURSE, -2, worker -> Place.aboard(held(worker, wagon)));
        stage.stopJava();

        stage.expectInDriver(wagon, new Holding(1, "", EAST));
        stage.expectInDriver(cargo, new Holding(-2, "", wagon));
    }

    static void handoverWithCargo(Stage stage) {
        Driver driver = stage.driver();
        String wagon = driver.spawn("wagon", 1, "container", WEST);
        String cargo = driver.spawn("purse", 2, "carrier", wagon);
        driver.call("set", "key", cargo, "gold", 3, "note", "füür de Öst ✓");
        driver.call("move", "key", wagon, "container", EAST);

        stage.expectInJava(wagon, new Holding(1, "", EAST));
        stage.expectInJava(cargo, new Holding(3, "füür de Öst ✓", wagon));
        Stage.require(
                Collections.disjoint(driver.holdings().keySet(), List.of(wagon, cargo)),
                "the driver keeps what it has handed over");

        stage.java().look(worker -> {
            held(worker, cargo).gold = 4;
            held(worker, cargo).note = "back";
            worker.move(held(worker, wagon), Place.in(WEST));
            return true;
        });
        stage.expectInDriver(wagon, new Holding(1, "", WEST));
        stage.expectInDriver(cargo, new Holding(4, "back", wagon));
    }

    static void tradeAcrossAHandover(Stage stage) {
        Driver driver = stage.driver();
        String leaving = driver.spawn("purse", 10, "container", WEST);
        String staying = driver.spawn("purse", 10, "container", WEST);
        stage.relay.holdNextRecall();
        driver.begin("move", "key", leaving, "container", EAST);
        stage.expect("whether the purse was recalled", true, stage.relay::isHolding);

        int trade = driver.begin("trade", "from", staying, "to", leaving, "amount", 7);
        stage.expect(
                "the stored gold of the purse that stays",
                3L,
                () -> stage.java().storedGold(staying));
        stage.relay.release();

        Stage.require(!driver.replyTo(trade).has("error"), "a trade that was stored has failed");
        stage.expectInJava(leaving, new Holding(17, "", EAST));
        JsonNode late = driver.replyTo(driver.begin("trade", "from", staying, "to", leaving, "amount", 1));
        Stage.require(late.path("error").asText().equals("NOT_HELD"), "a trade with what has left gave " + late);
        stage.expectInDriver(staying, new Holding(3, "", WEST));
    }

    static void messages(Stage stage) {
        Driver driver = stage.driver();
        String ada = stage.newHero();
        String bob = stage.newHero();
        driver.call("claim", "key", ada);
        stage.java().call(worker -> worker.claim(JavaPeer.HERO, bob, JavaPeer.Owner::new));
        for (long amount : List.of(5L, JavaPeer.REFUSED_AMOUNT))
            driver.call("pay", "from", ada, "to", bob, "amount", amount);
        for (long amount : List.of(100L, JavaPeer.REFUSED_AMOUNT, 200L)) {
            stage.java()
                    .call(worker -> worker.together("pay", List.of(held(worker, bob)), tx -> {
                        held(worker, bob).gold -= amount;
                        tx.send(ada, JavaPeer.PAY, new JavaPeer.Pay(amount));
                    }));
        }

        stage.expect(
                "the driver's answer",
                295L,
                () -> stage.java().call(worker -> worker.ask(ada, JavaPeer.BALANCE, new JavaPeer.Balance())));
        stage.expect(
                "the answer to the driver",
                -295L,
                () -> driver.call("ask", "to", bob).path("gold").asLong());
        stage.expect(
                "the stored gold of the driver's hero", 295L, () -> stage.java().storedGold(ada));
    }

    static void loginElsewhere(Stage stage) {
        Driver driver = stage.driver();
        String ada = stage.newHero();
        driver.call("claim", "key", ada);
        driver.call("set", "key", ada, "gold", 8);
        stage.java().call(worker -> worker.claim(JavaPeer.HERO, ada, JavaPeer.Owner::new));
        stage.expectInJava(ada, new Holding(8, "", ""));

        stage.java().look(worker -> held(worker, ada).gold = 9);
        driver.call("claim", "key", ada);
        stage.expectInDriver(ada, new Holding(9, "", ""));
        driver.call("set", "key", ada, "gold", 10);
        driver.call("release", "key", ada);
        stage.expect("the gold that the logout stored", 10L, () -> stage.java().storedGold(ada));
    }

    static void fence(Stage stage) {
        Driver driver = stage.driver();
        String purse = savedPurse(driver);
        int deaths = driver.deaths();
        int lateSave;
        stage.sidecar.process().pause();
        try {
            driver.call("set", "key", purse, "gold", 666);
            lateSave = driver.begin("save", "key", purse);
            stage.expectInJava(purse, new Holding(6, "", WEST));
        } finally {
            stage.sidecar.process().resume();
        }

        Stage.require(driver.replyTo(lateSave).has("error"), "a save after the fence was acknowledged");
        expectItComesBack(stage, purse, deaths);
    }

    static void deathOfTheSidecar(Stage stage) {
        Driver driver = stage.driver();
        String purse = savedPurse(driver);
        int deaths = driver.deaths();
        stage.sidecar.process().kill();
        try {
            stage.expect("what the driver holds without a sidecar", Map.of(), driver::holdings);
            stage.expectInJava(purse, new Holding(6, "", WEST));
        } finally {
            stage.sidecar.restart();
        }
        expectItComesBack(stage, purse, deaths);
    }

    static void leaving(Stage stage) {
        Driver driver = stage.driver();
        String purse = savedPurse(driver);
        driver.call("set", "key", purse, "gold", 7);
        driver.process.endInput();

        stage.expectInJava(purse, new Holding(7, "", WEST));
        stage.expect("whether the driver still runs", false, driver.process::isAlive);
        stage.killDriver();
    }

    private static String savedPurse(Driver driver) {
        String purse = driver.spawn("purse", 5, "container", WEST);
        driver.call("set", "key", purse, "gold", 6);
        driver.call("save", "key", purse);
        return purse;
    }

    private static void expectItComesBack(Stage stage, String purse, int deathsBefore) {
        stage.expect(
                "whether the driver has counted its death",
                true,
                () -> stage.driver().deaths() > deathsBefore);
        stage.expectInDriver(purse, new Holding(6, "", WEST));
    }
}
