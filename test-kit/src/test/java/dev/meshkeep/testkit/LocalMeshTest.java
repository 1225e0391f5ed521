package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.PLAYER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalMeshTest {
    private final LocalMesh.Builder world = LocalMesh.builder().containers("here");

    private static Game join(LocalMesh local) {
        Game game = new Game(local.worker().id("solo").types(CRATE, PLAYER).join(ofSeconds(30)));
        game.mesh.listen(game);
        pollUntil(game, () -> game.heard.contains("ready here"));
        return game;
    }

    private static void pollUntil(Game game, BooleanSupplier condition) {
        await().pollInSameThread()
                .pollInterval(ofMillis(2))
                .atMost(ofSeconds(30))
                .until(() -> {
                    game.mesh.poll(ofMillis(2));
                    return condition.getAsBoolean();
                });
    }

    private static <T> T resultOf(Game game, Pending<T> pending) {
        pollUntil(game, pending::isDone);
        return pending.result();
    }

    /** Leaves a crate and a player behind, and never closes its worker. */
    private static void play(LocalMesh local) {
        Game game = join(local);
        game.spawn(CRATE, "x", Place.in("here")).gems = 1;
        resultOf(game, game.login("alice")).gems = 2;
        resultOf(game, game.mesh.saveAll());
    }

    private static void assertKept(Game game) {
        assertThat(game.the("x").gems).isEqualTo(1);
        assertThat(resultOf(game, game.login("alice")).gems).isEqualTo(2);
    }

    @Test
    void aFolderKeepsWhatWasAcknowledged(@TempDir Path folder) {
        try (LocalMesh local = world.inFolder(folder)) {
            play(local);
            assertThatThrownBy(() -> world.inFolder(folder)).hasMessageContaining("is it open elsewhere?");
        }
        try (LocalMesh local = world.inFolder(folder)) {
            assertKept(join(local));
        }
    }

    @Test
    void memoryKeepsTheWorldFromOneWorkerToTheNext() {
        try (LocalMesh local = world.inMemory()) {
            play(local);
            assertKept(join(local));
        }
    }

    @Test
    void aFolderKeepsTheSchemasOfItsRecords(@TempDir Path folder) {
        try (LocalMesh local = world.inFolder(folder)) {
            play(local);
        }
        EntityType<Piece> widened = EntityType.<Piece>byKey("player", Piece::new)
                .field(
                        "gems",
                        Codecs.DOUBLE,
                        piece -> (double) piece.gems,
                        (piece, gems) -> piece.gems = gems.intValue())
                .build();
        try (LocalMesh local = world.inFolder(folder)) {
            Game game = new Game(local.worker().id("solo").types(widened).join(ofSeconds(30)));

            assertThat(resultOf(game, game.mesh.claim(widened, "alice", Piece::new)).gems)
                    .isEqualTo(2);
        }
    }

    @Test
    void offKeepsNothing() {
        try (LocalMesh local = world.off()) {
            play(local);
            Game game = join(local);
            assertThat(game.pieces).isEmpty();
            Piece alice = resultOf(game, game.login("alice"));
            assertThat(alice.gems).isZero();

            alice.gems = 3;
            resultOf(game, game.mesh.release(alice));
            assertThat(resultOf(game, game.login("alice")).gems).isZero();
        }
    }
}
