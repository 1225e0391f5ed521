package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two builds share a mesh. The second has renamed a field, with a new version. */
class RollingDeployTest {
    private static final EntityType<?>[] FIRST = {
        first(EntityType.byKey("player", Piece::new)), first(EntityType.inWorld("crate", Piece::new))
    };

    private final TestMesh mesh = TestMesh.seeded(1).containers("east", "west").start();
    private final Map<String, Game> games = new LinkedHashMap<>();
    private final Map<String, EntityType<?>[]> builds = new HashMap<>();

    @AfterEach
    void stop() {
        mesh.close();
    }

    private static EntityType<Piece> first(EntityType.Builder<Piece> type) {
        return with("gems", type).build();
    }

    private static EntityType<?>[] second(boolean downgrades) {
        return Stream.of(EntityType.<Piece>byKey("player", Piece::new), EntityType.<Piece>inWorld("crate", Piece::new))
                .map(type -> with("dust", type).version(2).upgrade(1, old -> old.rename("gems", "dust")))
                .map(type -> downgrades ? type.downgrade(1, state -> state.rename("dust", "gems")) : type)
                .map(EntityType.Builder::build)
                .toArray(EntityType[]::new);
    }

    private static EntityType.Builder<Piece> with(String field, EntityType.Builder<Piece> type) {
        return type.field("name", Codecs.STRING, piece -> piece.name, (piece, name) -> piece.name = name)
                .field(field, Codecs.INT, piece -> piece.gems, (piece, gems) -> piece.gems = gems);
    }

    private Game start(String id, EntityType<?>[] build) {
        games.put(id, mesh.addWorker(id, worker -> worker.types(build), Game::new));
        builds.put(id, build);
        return games.get(id);
    }

    private void drain(String id) {
        mesh.worker(id).requestDrain();
        mesh.runUntil(() -> !mesh.worker(id).isRunning());
        games.remove(id);
        mesh.runUntilQuiet();
    }

    @SuppressWarnings("unchecked")
    private EntityType<Piece> type(String id, int index) {
        return (EntityType<Piece>) builds.get(id)[index];
    }

    private Pending<Piece> login(String id, String name, String container) {
        return mesh.worker(id).claim(type(id, 0), name, () -> rich(name), Place.in(container));
    }

    private static Piece rich(String name) {
        Piece piece = Piece.named(name);
        piece.gems = 5;
        return piece;
    }

    private void oldInTheEastAndNewInTheWest(boolean downgrades) {
        start("old", FIRST);
        start("new", second(downgrades));
        mesh.assign("east", "old");
        mesh.assign("west", "new");
    }

    private void assertInTheGame(String... names) {
        assertThat(games.values().stream()
                        .flatMap(game -> game.pieces.stream())
                        .filter(piece -> piece.gems == 5)
                        .map(piece -> piece.name))
                .containsExactlyInAnyOrder(names);
    }

    @Test
    void aPlayerStaysWhereHeIsUntilHisContainerHasABuildThatCanReadHim() {
        oldInTheEastAndNewInTheWest(false);
        mesh.worker("new").move(mesh.await(login("new", "ada", "west")), Place.in("east"));
        mesh.runFor(Duration.ofSeconds(5));
        assertThat(games.get("new").names()).containsExactly("ada");

        start("newer", second(false));
        mesh.assign("east", "newer");
        mesh.runUntilQuiet();

        assertThat(games.get("newer").names()).containsExactly("ada");
    }

    @Test
    void aLoginOnAnOlderBuildFailsAndLeavesThePlayerInTheGame() {
        oldInTheEastAndNewInTheWest(false);
        mesh.await(mesh.worker("old").release(mesh.await(login("old", "ada", "east"))));
        mesh.await(login("new", "ada", "west"));

        assertThatThrownBy(() -> mesh.await(login("old", "ada", "east"))).hasMessageContaining("saved at version 2");

        mesh.runUntilQuiet();
        assertThat(games.get("new").names()).containsExactly("ada");
    }

    @Test
    void aContainerIsNotMovedToABuildThatCannotReadIt() {
        oldInTheEastAndNewInTheWest(false);
        games.get("new").spawn(type("new", 1), "crate", Place.in("west"));
        mesh.runUntilQuiet();

        mesh.pin("west", "old");
        mesh.runFor(Duration.ofSeconds(15));
        assertThat(mesh.ownerOf("west")).contains("new");

        start("newer", second(false));
        drain("new");
        assertThat(games.get("newer").names()).containsExactly("crate");
        assertThat(games.get("old").heard).noneMatch(line -> line.startsWith("unreadable"));
    }

    @Test
    void aDeadWorkersContainerWaitsForItsBuildAndComesBackToItLater() {
        oldInTheEastAndNewInTheWest(false);
        mesh.unpin("west");
        games.get("new").spawn(type("new", 1), "crate", Place.in("west"));
        mesh.runUntilQuiet();

        mesh.crash("new");
        mesh.runFor(Duration.ofSeconds(20));
        assertThat(mesh.ownerOf("west")).isEmpty();
        mesh.runFor(Duration.ofSeconds(20));
        assertThat(games.get("old").heard).anyMatch(line -> line.contains("saved at version 2"));

        Game back = start("back", second(false));
        mesh.runUntil(() -> back.names().contains("crate"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollingDeployDropsNobody(boolean downgrades) {
        halfWay(downgrades);

        start("new-2", second(downgrades));
        drain("old-2");

        assertInTheGame("ada", "bob", "crate");
    }

    @Test
    void withADowngradeADeployIsRolledBackHalfWay() {
        halfWay(true);
        mesh.await(mesh.worker("new-1").release(mesh.await(login("new-1", "cy", "east"))));

        start("old-3", FIRST);
        drain("new-1");

        mesh.await(login("old-3", "cy", "east"));
        assertInTheGame("ada", "bob", "cy", "crate");
    }

    @Test
    void withoutOneTheLastNewWorkerKeepsItsPlayersForAsLongAsItMay() {
        halfWay(false);
        start("old-3", FIRST);

        mesh.worker("new-1").requestDrain();
        mesh.runFor(Duration.ofSeconds(19));

        assertInTheGame("ada", "bob", "crate");
        assertThat(games.get("new-1").names()).contains("ada", "crate");
    }

    private void halfWay(boolean downgrades) {
        start("old-1", FIRST);
        start("old-2", FIRST);
        mesh.assign("east", "old-1");
        mesh.assign("west", "old-2");
        mesh.await(login("old-1", "ada", "east"));
        mesh.await(login("old-2", "bob", "west"));
        games.get("old-1").pieces.add(mesh.worker("old-1").spawn(type("old-1", 1), rich("crate"), Place.in("east")));
        start("new-1", second(downgrades));
        mesh.pin("east", "new-1");
        drain("old-1");
        mesh.unpin("east");
        assertThat(games.get("new-1").names()).containsExactlyInAnyOrder("ada", "crate");
    }
}
