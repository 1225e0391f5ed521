package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.DOOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkCoord;
import dev.meshkeep.space.ChunkGrid;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.Worker;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContainerTest extends TwoWorkers {
    private static final ChunkGrid GRID = ChunkGrid.planar("wilds", 32);

    /** Binds its door and seeds a crate in the west. */
    private static final class Scene extends Game {
        final Piece door = Piece.named("door");

        Scene(Worker mesh) {
            super(mesh);
        }

        @Override
        public void onContainerGained(Container container) {
            if (container.id().equals("west")) mesh.bind(DOOR, 17, door, container);
        }

        @Override
        public void onContainerReady(Container container) {
            super.onContainerReady(container);
            if (container.id().equals("west"))
                container.seedOnce("loot", seeder -> pieces.add(seeder.spawn(CRATE, Piece.named("loot"))));
        }
    }

    private Scene sceneOn(String id) {
        Scene scene = mesh.addWorker(id, Scene::new);
        mesh.assign("west", id);
        mesh.runUntilQuiet();
        return scene;
    }

    @Test
    void aSceneObjectKeepsItsStateThroughAMoveAndACrash() {
        Scene first = sceneOn("c");
        assertThat(first.mesh.keyOf(first.door)).isEqualTo("scene:17");
        first.door.gems = 1;
        Scene second = sceneOn("d");
        assertThat(second.door.gems).isEqualTo(1);
        assertThat(second.heard).containsSubsequence("CLAIMED door", "ready west");

        mesh.crash("d");
        assertThat(sceneOn("e").door.gems).isEqualTo(1);
    }

    @Test
    void aContainerIsSeededOnceAndStaysLooted() {
        Scene first = sceneOn("c");
        mesh.await(first.mesh.destroy(first.the("loot")));
        mesh.crash("c");

        assertThat(sceneOn("d").names()).containsExactly("door");
    }

    @Test
    void aChunkIsLeasedWhileItIsWantedThenSavedAndRetired() {
        Area chunk = GRID.chunk(new ChunkCoord(4, 0, 5));
        assertThat(mesh.await(a.mesh.countRecords("wilds"))).isZero();
        Interest view = a.mesh.request(List.of(chunk));
        mesh.runUntil(() -> a.heard.contains("ready " + chunk.id()));
        a.spawn(CRATE, "x", Place.in(chunk)).gems = 6;
        view.close();
        mesh.runUntil(() -> a.heard.contains("left UNLOADED x"));
        mesh.runUntilQuiet();

        assertThat(mesh.ownerOf(chunk.id())).isEmpty();
        assertThat(mesh.await(b.mesh.countRecords("wilds"))).isEqualTo(1);
        Whereabouts saved = mesh.stored(CRATE).get(0).place();
        assertThat(GRID.coordOf(saved.containerId(), saved.part())).contains(new ChunkCoord(4, 0, 5));

        b.mesh.request(List.of(chunk));
        mesh.runUntilQuiet();
        assertThat(b.the("x").gems).isEqualTo(6);
    }

    @Test
    void aWorkerMayWantOnlySoManyContainers() {
        Interest view = a.mesh.request(GRID.around(Vec3.ZERO, 44));
        view.update(GRID.around(new Vec3(10_000, 0, 0), 44));

        assertThatThrownBy(() -> a.mesh.request(GRID.around(Vec3.ZERO, 10))).hasMessageContaining("8192");
    }

    @Test
    void anUnknownContainerIsRefusedAtTheCall() {
        assertThatThrownBy(() -> a.spawn(CRATE, "x", Place.in("wset"))).hasMessageContaining("no container 'wset'");
    }
}
