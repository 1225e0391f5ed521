package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One crate in the vault is bad for whoever restores it. */
class PoisonTest {
    private static final List<String> CONTAINERS = List.of("vault", "c1", "c2", "c3", "c4", "c5");

    private final TestMesh mesh = Game.start(1, CONTAINERS.toArray(String[]::new));
    private final Map<String, Game> alive = new LinkedHashMap<>();
    private final List<String> ended = new ArrayList<>();
    private Consumer<Worker> onArrival = worker -> {};
    private Consumer<Worker> onTick = worker -> {};

    @BeforeEach
    void fillTheWorld() {
        Game first = start("w0", "v1");
        mesh.runUntilQuiet();
        CONTAINERS.forEach(id -> first.spawn(Piece.CRATE, id, Place.in(id)));
        first.spawn(Piece.CRATE, "poison", Place.in("vault"));
        for (int i = 1; i < 5; i++) start("w" + i, "v1");
        CONTAINERS.forEach(id -> mesh.assign(id, "w0"));
        mesh.runUntilQuiet();
    }

    @AfterEach
    void stop() {
        mesh.close();
    }

    private Game start(String id, String version) {
        Game game = mesh.addWorker(
                id, worker -> worker.types(Piece.CRATE).gameVersion(version), worker -> new Game(worker) {
                    @Override
                    public void onArrive(Object entity, Arrival how) {
                        super.onArrive(entity, how);
                        if (((Piece) entity).name.equals("poison")) onArrival.accept(worker);
                    }
                });
        mesh.everyFrame(id, () -> {
            if (game.names().contains("poison") && alive.containsKey(id)) onTick.accept(game.mesh);
        });
        alive.put(id, game);
        return game;
    }

    private void halt(Worker worker) {
        mesh.crash(worker.id());
        forget(worker);
    }

    private void forget(Worker worker) {
        alive.remove(worker.id());
        ended.add(worker.id());
    }

    private List<String> inTheGame() {
        return alive.values().stream().flatMap(game -> game.names().stream()).toList();
    }

    private void loseTheFirstWorker() {
        mesh.crash("w0");
        alive.remove("w0");
        mesh.runFor(Duration.ofSeconds(40));
    }

    @Test
    void anEntityThatTheGameThrowsAtIsSetAside() {
        onArrival = worker -> {
            throw new IllegalStateException("no such model");
        };

        loseTheFirstWorker();

        assertThat(inTheGame()).containsExactlyInAnyOrderElementsOf(CONTAINERS);
        assertThat(alive.get(mesh.ownerOf("vault").orElseThrow()).heard)
                .anyMatch(line -> line.contains("no such model"));
        assertThat(mesh.errors()).hasSize(1);
        assertThat(mesh.stored(Piece.CRATE)).hasSize(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"halt on arrival", "halt in a tick", "abort in a tick"})
    void aContainerThatEndsTwoWorkersIsParkedAlone(String how) {
        Consumer<Worker> death = how.startsWith("halt")
                ? this::halt
                : worker -> {
                    forget(worker);
                    worker.abort(new StackOverflowError());
                };
        if (how.endsWith("arrival")) onArrival = death;
        else onTick = death;

        loseTheFirstWorker();

        assertThat(ended).hasSize(2);
        assertThat(mesh.parked()).containsExactly("vault");
        assertThat(inTheGame()).containsExactlyInAnyOrder("c1", "c2", "c3", "c4", "c5");
    }

    @Test
    void anOperatorOrANewBuildReleasesIt() {
        onArrival = this::halt;
        loseTheFirstWorker();
        start("same build", "v1");
        mesh.runUntilQuiet();
        assertThat(mesh.parked()).containsExactly("vault");

        mesh.unpark("vault");
        mesh.runFor(Duration.ofSeconds(20));
        assertThat(ended).hasSize(3);
        assertThat(mesh.parked()).containsExactly("vault");

        onArrival = worker -> {};
        start("fixed", "v2");
        mesh.runUntilQuiet();
        assertThat(inTheGame()).hasSize(7);
    }

    @Test
    void aRunOfUnrelatedCrashesParksNothing() {
        for (int i = 0; i < 12; i++) {
            String victim = mesh.ownerOf("vault").orElseThrow();
            halt(mesh.worker(victim));
            start(victim, "v1");
            mesh.runUntil(() -> inTheGame().contains("poison"));
            // Every other one dies in the very frame of the restore.
            if (i % 2 == 1) mesh.runUntilQuiet();
            assertThat(mesh.parked()).isEmpty();
        }
    }

    @Test
    void workersThatWereOnlyPausedParkNothingForGood() {
        List<String> paused = new ArrayList<>();
        onArrival = worker -> {
            if (paused.size() == 2) return;
            paused.add(worker.id());
            mesh.pause(worker.id());
        };
        loseTheFirstWorker();
        assertThat(mesh.parked()).containsExactly("vault");

        paused.forEach(mesh::resume);
        mesh.runUntilQuiet();

        assertThat(inTheGame()).hasSize(7);
    }
}
