package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckpointTest extends TwoWorkers {
    private Piece crate;

    @BeforeEach
    void spawn() {
        crate = a.spawn(CRATE, "x", WEST);
        mesh.runFor(ofMillis(100));
    }

    @Test
    void aSpawnIsSavedUnaskedUnderAGeneratedKey() {
        assertThat(stored(a, crate).key()).matches("crate:[0-9a-f-]{36}");
        assertThat(stored(a, crate).place().containerId()).isEqualTo("west");
    }

    @Test
    void thePeriodicPassFindsAnUnmarkedChangeAndAQuietWorldCostsNothing() {
        crate.gems = 2;
        mesh.runFor(ofMillis(5_100));
        assertThat(Piece.gemsOf(stored(a, crate))).isEqualTo(2);

        mesh.runFor(ofSeconds(30));
        assertThat(a.mesh.stats().saves()).isEqualTo(2);
    }

    @Test
    void aPoseIsSavedOnceItHasMovedOrTurnedFarEnough() {
        crate.pose = new Pose(new Vec3(0.2f, 0, 0), Quat.yaw(4));
        mesh.runFor(ofSeconds(1));
        assertThat(stored(a, crate).pose()).isEqualTo(Pose.ORIGIN);

        for (Pose pose : List.of(Pose.at(0.3f, 0, 0), new Pose(new Vec3(0.3f, 0, 0), Quat.yaw(6)))) {
            crate.pose = pose;
            mesh.runFor(ofMillis(600));
            assertThat(stored(a, crate).pose()).isEqualTo(pose);
        }
    }

    @Test
    void aTypeCanSetItsOwnThresholdForPoses() {
        EntityType<Piece> coarse = EntityType.inWorld("coarse", Piece::new)
                .pose(piece -> piece.pose, (piece, pose) -> piece.pose = pose)
                .poseThreshold(10, 90)
                .build();
        TestMesh own = TestMesh.seeded(1).types(coarse).containers("west").start();
        own.addWorker("a", joined -> new WorkerListener() {});
        Worker worker = own.worker("a");
        own.assign("west", "a");
        Piece piece = worker.spawn(coarse, new Piece(), Place.in("west"));

        piece.pose = new Pose(new Vec3(9, 0, 0), Quat.yaw(80));
        own.runFor(ofSeconds(2));
        assertThat(own.stored(coarse)).singleElement().returns(Pose.ORIGIN, SavedEntity::pose);
        piece.pose = Pose.at(11, 0, 0);
        own.runFor(ofMillis(600));
        assertThat(own.stored(coarse)).singleElement().returns(piece.pose, SavedEntity::pose);
    }

    @Test
    void anEntityThatIsDirtyEveryFrameIsSavedAboutFifteenTimesASecond() {
        mesh.everyFrame("a", () -> {
            crate.gems++;
            a.mesh.dirty(crate);
        });
        mesh.runFor(ofSeconds(11));

        assertThat(a.mesh.stats().saves()).isBetween(140L, 185L);
    }

    @Test
    void dirtyPoseSavesTheSmallestMoveAndLeavesTheFieldsToThePeriodicPass() {
        crate.pose = Pose.at(0.01f, 0, 0);
        crate.gems = 3;
        a.mesh.dirtyPose(crate);
        mesh.await(a.mesh.flush());
        assertThat(mesh.stored(CRATE))
                .singleElement()
                .returns(crate.pose, SavedEntity::pose)
                .returns(0, Piece::gemsOf);

        mesh.runFor(ofSeconds(6));
        assertThat(mesh.stored(CRATE)).singleElement().returns(3, Piece::gemsOf);
    }

    @Test
    void dirtyPoseHidesNoMarkBeforeOrAfterIt() {
        List<Consumer<Piece>> marks = List.of(a.mesh::dirty, a.mesh::dirtyPose, a.mesh::dirty);
        for (int first = 0; first < 2; first++) {
            crate.gems++;
            marks.subList(first, first + 2).forEach(mark -> mark.accept(crate));
            mesh.await(a.mesh.flush());
            assertThat(mesh.stored(CRATE)).singleElement().returns(crate.gems, Piece::gemsOf);
        }
    }

    @Test
    void dirtyPoseOfANanFailsTheFlush() {
        crate.pose = Pose.at(Float.NaN, 0, 0);
        a.mesh.dirtyPose(crate);

        assertThatThrownBy(() -> mesh.await(a.mesh.flush())).hasMessageContaining("cannot be saved");
    }

    @Test
    void poseAndVelocityComeBackAndHandoverOnlyFieldsDoNot() {
        crate.pose = new Pose(new Vec3(1, 2, 3), Quat.yaw(90));
        crate.velocity = new Vec3(4, 5, 6);
        crate.spell = "fireball";
        mesh.await(a.mesh.saveAll(west));
        killA();

        assertThat(b.the("x").pose).isEqualTo(crate.pose);
        assertThat(b.the("x").velocity).isEqualTo(crate.velocity);
        assertThat(b.the("x").spell).isEmpty();
    }

    @Test
    void aBadKeyANanPoseAndAnOversizeStateAreRefusedAtTheCall() {
        assertThatThrownBy(() -> a.login("")).hasMessageContaining("key");
        assertThatThrownBy(() -> a.login("k".repeat(513))).hasMessageContaining("512");
        crate.pose = Pose.at(Float.NaN, 0, 0);
        assertThatThrownBy(() -> a.mesh.saveNow(crate, ""))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("NaN");
        crate.pose = Pose.ORIGIN;
        crate.bulk = new byte[1 << 20];
        assertThatThrownBy(() -> a.mesh.saveNow(crate, ""))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("1048576");
        assertThatThrownBy(() -> a.mesh.dirty(new Piece())).hasMessageContaining("does not hold");
    }

    @Test
    void anEntityThatCannotBeSavedIsReportedOnceWhileOthersGoOn() {
        Piece other = a.spawn(CRATE, "y", WEST);
        crate.pose = Pose.at(Float.NaN, 0, 0);
        other.gems = 1;
        mesh.runFor(ofSeconds(11));

        assertThat(a.heard).singleElement().asString().startsWith("unsaved").contains("NaN");
        assertThat(Piece.gemsOf(stored(a, other))).isEqualTo(1);
        assertFails(a.mesh.flush(), MeshException.Kind.FAILED);
    }

    @Test
    void aDestroyedEntityStaysGoneAndAReleasedOneReturnsWithTheNextLease() {
        mesh.await(a.mesh.destroy(crate));
        mesh.await(a.mesh.release(a.spawn(CRATE, "kept", WEST)));
        mesh.runUntilQuiet();
        assertThat(a.pieces).isEmpty();

        killA();
        assertThat(b.names()).containsExactly("kept");
    }

    @Test
    void aForgottenEntityLivesOnWithoutARecord() {
        mesh.await(a.mesh.forget(crate));
        crate.gems = 1;
        mesh.runFor(ofSeconds(6));

        assertThat(a.mesh.holds(crate)).isTrue();
        assertThat(mesh.stored(CRATE)).isEmpty();
    }

    @Test
    void aCallFromAnotherThreadSaysWhatToDo() {
        assertThatThrownBy(CompletableFuture.runAsync(() -> a.mesh.dirty(crate))::join)
                .hasMessageContaining("queue the call");
    }

    @Test
    void theCacheAnswersInVirtualTimeAndIsSharedByTheWorkers() {
        byte[] baked = mesh.await(
                a.mesh.cache().getOrCompute("nav.1", work -> new Thread(work).start(), () -> new byte[] {1, 2}));

        assertThat(baked).containsExactly(1, 2);
        assertThat(mesh.await(b.mesh.cache().getOrCompute("nav.1", Runnable::run, () -> new byte[0])))
                .isEqualTo(baked);
    }
}
