package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.SavedEntity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A mesh in which a has the west and b has the east. */
abstract class TwoWorkers {
    static final Place WEST = Place.in("west");
    static final Place EAST = Place.in("east");

    TestMesh mesh;
    Game a;
    Game b;
    Container west;

    @BeforeEach
    void start() {
        start(1);
    }

    void start(long seed) {
        if (mesh != null) mesh.close();
        mesh = Game.start(seed, "west", "east");
        a = mesh.addWorker("a", Game::new);
        b = mesh.addWorker("b", Game::new);
        west = mesh.assign("west", "a");
        mesh.assign("east", "b");
        a.heard.clear();
        b.heard.clear();
    }

    @AfterEach
    void stop() {
        mesh.close();
    }

    void killA() {
        mesh.crash("a");
        mesh.runUntilQuiet();
    }

    SavedEntity stored(Game game, Piece piece) {
        return mesh.stored(game.mesh.keyOf(piece)).orElseThrow();
    }

    void assertFails(Pending<?> pending, MeshException.Kind kind) {
        assertThatThrownBy(() -> mesh.await(pending))
                .isInstanceOfSatisfying(
                        MeshException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(kind));
    }
}
