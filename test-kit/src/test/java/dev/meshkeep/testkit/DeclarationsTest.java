package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a type declares, and what it leaves to its records. */
class DeclarationsTest extends TwoWorkers {
    @Test
    void aTypesCohesionGroupHoldsFromTheSpawnAndAfterARestore() {
        EntityType<Piece> wagon = Piece.saved(EntityType.inWorld("wagon", Piece::new))
                .cohesionGroup(9)
                .build();
        a = mesh.addWorker("a", worker -> worker.types(wagon), Game::new);
        b = mesh.addWorker("b", worker -> worker.types(wagon), Game::new);
        mesh.runUntilQuiet();
        mesh.assign("west", "a");
        mesh.assign("east", "b");
        Piece first = a.spawn(wagon, "first", WEST);
        a.spawn(wagon, "second", WEST);

        a.mesh.move(first, EAST);
        mesh.runFor(Duration.ofMillis(200));
        assertThat(b.names()).containsExactlyInAnyOrder("first", "second");

        mesh.crash("b");
        mesh.runUntilQuiet();
        assertThat(a.pieces).hasSize(2).allMatch(piece -> a.mesh.groupOf(piece) == 9);
    }

    @Test
    void recordsAreCountedInOneContainerOfAScope() {
        Area hall = Area.instance("dungeon", "hall", Vec3.ZERO);
        Area cellar = Area.instance("dungeon", "cellar", Vec3.ZERO);
        mesh.close();
        mesh = TestMesh.seeded(1).types(Piece.CRATE).partitions(1).start();
        a = mesh.addWorker("a", Game::new);
        a.mesh.request(List.of(hall, cellar));
        for (int i = 0; i < 5_001; i++) a.spawn(Piece.CRATE, "", Place.in(i == 0 ? cellar : hall));

        assertThat(mesh.await(a.mesh.countRecords("dungeon", hall.id()))).isEqualTo(5_000);
        assertThat(mesh.await(a.mesh.countRecords("dungeon", ""))).isEqualTo(5_001);
        assertThat(mesh.await(a.mesh.countRecords("other", hall.id()))).isZero();
    }

    @Test
    void aSaveKeepsThePrefabIdAndServerDrivenThatItsTypeDoesNotDeclare() {
        EntityType<Piece> declaring = Piece.saved(EntityType.byKey("npc", Piece::new))
                .id(17)
                .serverDriven()
                .build();
        EntityType<Piece> silent =
                Piece.saved(EntityType.byKey("npc", Piece::new)).build();
        for (EntityType<Piece> type : List.of(declaring, silent)) {
            Worker worker = mesh.addWorker("a", builder -> builder.types(type), Game::new).mesh;
            Piece npc = mesh.await(worker.claim(type, "npc", Piece::new));
            npc.gems++;
            mesh.await(worker.release(npc));
        }

        Entity stored = mesh.record("npc");
        assertThat(List.of(stored.getTypeId(), stored.getServerDriven())).containsExactly(17, true);
        assertThat(Piece.gemsOf(mesh.stored("npc").orElseThrow())).isEqualTo(2);
    }

    @Test
    void threeThousandNestedCarriersAreRestored() {
        Piece inner = a.spawn(Piece.SHIP, "", WEST);
        for (int i = 1; i < 3_000; i++) inner = a.spawn(Piece.SHIP, "", Place.aboard(inner));
        mesh.await(a.mesh.flush());

        mesh.crash("a");
        mesh.runUntil(() -> b.pieces.size() == 3_000);

        assertThat(b.mesh.areTogether(b.pieces.get(0), b.pieces.get(2_999))).isTrue();
    }
}
