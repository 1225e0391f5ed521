package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.space.Pose;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The game's code throws, in each place where the worker calls it. */
class GameErrorsTest extends TwoWorkers {
    private final Error bug = new NoClassDefFoundError("a/Plugin");

    /** The calls that throw. */
    private final Set<String> broken = new HashSet<>();

    private final EntityType<Piece> fragile = EntityType.<Piece>byKey("fragile", () -> call("factory", new Piece()))
            .pose(piece -> piece.pose, (piece, pose) -> piece.pose = call("pose setter", pose))
            .field(
                    "name",
                    Codecs.STRING,
                    piece -> call("getter of " + piece.name, piece.name),
                    (piece, name) -> piece.name = name)
            .field("gems", Codecs.INT, piece -> piece.gems, (piece, gems) -> piece.gems = call("setter", gems))
            .build();

    private <T> T call(String what, T result) {
        if (broken.contains(what)) throw bug;
        return result;
    }

    private Game fragileGame() {
        return mesh.addWorker("c", worker -> worker.types(fragile, Piece.SHIP, Piece.CRATE), Game::new);
    }

    private Piece login(Game game, String name) {
        return mesh.await(game.mesh.claim(fragile, name, () -> Piece.named(name)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTradeThatThrowsHalfWayIsNeverSaved(boolean setterThrowsToo) {
        Game game = fragileGame();
        Piece giver = login(game, "giver");
        Piece taker = login(game, "taker");
        giver.gems = 100;
        if (setterThrowsToo) broken.add("setter");

        assertThatThrownBy(() -> game.mesh.together("trade", List.of(giver, taker), tx -> {
                    taker.gems += 100;
                    throw bug;
                }))
                .isSameAs(bug);

        mesh.runFor(Duration.ofSeconds(11));
        assertThat(mesh.stored(fragile)).map(Piece::gemsOf).containsExactly(100, 0);
        assertThat(game.mesh.holds(taker)).isEqualTo(!setterThrowsToo);
    }

    @Test
    void oneGetterCostsOnlyItsOwnEntityTheLastSave() {
        Game game = fragileGame();
        Stream.of("a", "b", "c").map(name -> login(game, name)).toList().forEach(piece -> piece.gems = 7);
        broken.add("getter of b");

        assertThat(game.mesh.shutdown(Duration.ofSeconds(5))).containsExactly("b");

        assertThat(game.mesh.shutdown(Duration.ofSeconds(5))).containsExactly("b");
        assertThat(mesh.stored(fragile)).map(Piece::gemsOf).containsExactly(7, 0, 7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"factory", "setter", "pose setter"})
    void aLoginThatThrowsFailsAndCanBeTriedAgain(String what) {
        Game game = fragileGame();
        Piece piece = login(game, "p");
        piece.gems = 7;
        mesh.await(game.mesh.release(piece));

        broken.add(what);
        assertFails(game.mesh.claim(fragile, "p", Piece::new), MeshException.Kind.UNREADABLE);

        broken.clear();
        assertThat(login(game, "p").gems).isEqualTo(7);
    }

    @Test
    void aRiderWhosePoseCannotBeSetIsStillSetDown() {
        Game game = fragileGame();
        mesh.assign("west", "c");
        Piece ship = game.spawn(Piece.SHIP, "ship", WEST);
        ship.pose = Pose.at(10, 0, 0);
        game.mesh.move(login(game, "p"), Place.aboard(ship));
        broken.add("pose setter");

        mesh.await(game.mesh.destroy(ship));
        mesh.runUntilQuiet();

        assertThat(mesh.stored("p").orElseThrow().pose()).isEqualTo(Pose.at(10, 0, 0));
        assertThat(mesh.errors()).containsExactly(bug);
    }

    @Test
    void aCallbackThatThrowsIsReportedAndTheOthersRun() {
        List<String> ran = new ArrayList<>();
        a.login("p")
                .then(piece -> {
                    throw bug;
                })
                .then(piece -> ran.add("second"));

        mesh.runUntilQuiet();

        assertThat(ran).containsExactly("second");
        assertThat(mesh.errors()).containsExactly(bug);
        assertThat(a.mesh.stats().callbackErrors()).isEqualTo(1);
    }

    @Test
    void losingAnEntityInARaceFailsTheWriteAndThrowsNothing() {
        Piece me = mesh.await(a.login("me"));
        mesh.await(b.login("bank"));
        List<Pending<Saved>> trades = new ArrayList<>();
        a.login("bank").then(bank -> {
            a.mesh.dirty(me);
            trades.add(a.mesh.together("deposit", List.of(me, bank), tx -> bank.gems += 5));
        });

        a.mesh.move(me, EAST);
        mesh.runUntilQuiet();

        assertFails(trades.get(0), MeshException.Kind.NOT_HELD);
        assertThat(a.the("bank").gems).isZero();
        assertThat(mesh.errors()).isEmpty();
    }

    @Test
    void aWorkerWhosePollHasThrownIsPolledAgain() {
        a.login("p").then(piece -> assertThat(piece.gems).isEqualTo(1));
        assertThatThrownBy(mesh::runUntilQuiet).isInstanceOf(AssertionError.class);

        assertThat(mesh.await(a.login("q")).name).isEqualTo("q");
    }
}
