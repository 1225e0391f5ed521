package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.SHIP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Place;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CargoTest extends TwoWorkers {
    private Piece ship;
    private Piece truck;
    private String shipKey;

    @BeforeEach
    void load() {
        ship = a.spawn(SHIP, "ship", WEST);
        truck = a.spawn(SHIP, "truck", Place.aboard(ship));
        a.spawn(CRATE, "crate", Place.aboard(truck));
        shipKey = a.mesh.keyOf(ship);
        mesh.await(a.mesh.flush());
    }

    @Test
    void afterEverythingIsKilledEachReturnsOnceCarriersFirst() {
        mesh.crash("a");
        mesh.crash("b");
        mesh.restartService();
        Game c = mesh.addWorker("c", Game::new);
        mesh.runUntilQuiet();

        assertThat(c.heard)
                .filteredOn(line -> !line.equals("ready east"))
                .containsExactly("RESTORED ship", "RESTORED truck", "RESTORED crate", "ready west");
        assertThat(c.mesh.ridersOf(c.the("truck"))).containsExactly(c.the("crate"));
    }

    @Test
    void aStowedShipStaysAwayUntilItIsAskedForAndReturnsWithItsCargo() {
        mesh.await(a.mesh.stow(ship));
        killA();
        assertThat(b.pieces).isEmpty();

        mesh.await(b.mesh.unstow(SHIP, shipKey, EAST));
        mesh.runUntilQuiet();
        assertThat(b.names()).containsExactly("ship", "truck", "crate");
        assertFails(b.mesh.unstow(SHIP, "no such ship", EAST), MeshException.Kind.NO_RECORD);
    }

    @Test
    void twoCarriersCannotBoardEachOther() {
        assertThatThrownBy(() -> a.mesh.move(ship, Place.aboard(truck))).hasMessageContaining("inside itself");
        assertThatThrownBy(() -> a.mesh.move(ship, Place.aboard(a.the("crate"))))
                .hasMessageContaining("carrier()");
    }

    @Test
    void aCarrierTakesItsRidersToAnotherWorker() {
        a.mesh.move(ship, EAST);
        mesh.runUntilQuiet();

        assertThat(a.pieces).isEmpty();
        assertThat(b.heard).containsExactly("HANDED_OVER ship", "HANDED_OVER truck", "HANDED_OVER crate");
    }

    @Test
    void aDestroyedCarrierSetsDownItsRidersAndWhoeverLoggedOutAboard() {
        Piece alice = mesh.await(a.login("alice"));
        alice.pose = Pose.at(0, 2, 0);
        a.mesh.move(alice, Place.aboard(ship));
        a.mesh.release(alice);
        ship.pose = Pose.at(10, 0, 0);
        truck.pose = Pose.at(1, 0, 0);
        mesh.await(a.mesh.destroy(ship));
        killA();

        assertThat(mesh.stored(shipKey)).isEmpty();
        assertThat(b.names()).containsExactly("truck", "crate");
        assertThat(b.the("truck").pose).isEqualTo(Pose.at(11, 0, 0));
        Piece back = mesh.await(b.login("alice"));
        assertThat(b.mesh.placeOf(back).containerId()).isEqualTo("west");
        assertThat(back.pose).isEqualTo(Pose.at(10, 2, 0));
    }

    @Test
    void aPlayerWhoLogsInElsewhereFollowsTheShip() {
        Piece alice = mesh.await(a.login("alice"));
        a.mesh.move(alice, Place.aboard(ship));
        mesh.await(a.mesh.release(alice));
        mesh.await(b.login("alice"));
        mesh.runUntilQuiet();

        assertThat(b.lastDeparture.newHolder()).map(Holder::workerId).contains("a");
        assertThat(a.mesh.ridersOf(ship)).contains(a.the("alice"));
    }

    @Test
    void anInteriorGoesWhereItsCarrierGoes() {
        Area inside = Area.instance("ship-1", "hold", new Vec3(8, 4, 20));
        a.mesh.requestInterior(ship, inside);
        mesh.runUntilQuiet();
        assertThat(mesh.ownerOf(inside.id())).contains("a");

        mesh.assign("west", "b");
        b.mesh.requestInterior(b.the("ship"), inside);
        mesh.runUntilQuiet();
        assertThat(mesh.ownerOf(inside.id())).contains("b");
    }
}
