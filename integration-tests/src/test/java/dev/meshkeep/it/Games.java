package dev.meshkeep.it;

import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Workers inside the test's JVM, all polled by the test's thread. */
final class Games implements AutoCloseable {
    static final EntityType<Piece> PLAYER = Piece.declare(EntityType.byKey("player", () -> Piece.carrying(0)));

    /** One worker, and what its game has been told. */
    static final class Game implements WorkerListener {
        final Worker mesh;
        final Map<String, Piece> pieces = new TreeMap<>();
        int deaths;

        /** It is not polled, as when its process hangs. */
        boolean frozen;

        private Game(WorkerBuilder builder) {
            mesh = builder.types(Piece.TYPE, PLAYER).listener(this).join(Rig.PATIENCE);
        }

        Piece spawn(long item, String container) {
            Piece piece = mesh.spawn(Piece.TYPE, Piece.carrying(item), Place.in(container));
            pieces.put(mesh.keyOf(piece), piece);
            return piece;
        }

        Optional<String> readyContainer() {
            return mesh.containers().stream()
                    .filter(Container::isReady)
                    .map(Container::id)
                    .findFirst();
        }

        @Override
        public void onArrive(Object entity, Arrival how) {
            pieces.put(how.key(), (Piece) entity);
        }

        @Override
        public void onLeave(Object entity, Departure why) {
            pieces.remove(why.key());
        }

        @Override
        public void onDeclaredDead() {
            deaths++;
        }
    }

    private final List<Game> all = new ArrayList<>();

    Game join(WorkerBuilder builder) {
        Game game = new Game(builder);
        all.add(game);
        return game;
    }

    /** Every piece that a running worker holds. */
    List<Piece> alive() {
        return all.stream()
                .filter(game -> !game.frozen)
                .flatMap(game -> game.pieces.values().stream())
                .toList();
    }

    void until(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Rig.PATIENCE)
                .until(() -> {
                    all.stream()
                            .filter(game -> !game.frozen && game.mesh.isRunning())
                            .forEach(game -> game.mesh.poll(Duration.ofMillis(5)));
                    return condition.call();
                });
    }

    <T> T result(Pending<T> pending) {
        until("a verdict", pending.otherwise(thrownByResult -> {})::isDone);
        return pending.result();
    }

    @Override
    public void close() {
        all.forEach(game -> game.mesh.shutdown(Duration.ZERO));
    }
}
