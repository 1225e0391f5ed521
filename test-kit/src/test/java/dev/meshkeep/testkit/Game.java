package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.ArrayList;
import java.util.List;

/** A game that keeps what it holds, and a log of what it heard. */
class Game implements WorkerListener {
    final Worker mesh;
    final List<Piece> pieces = new ArrayList<>();
    final List<String> heard = new ArrayList<>();
    Departure lastDeparture;

    Game(Worker mesh) {
        this.mesh = mesh;
    }

    static TestMesh start(long seed, String... containers) {
        return TestMesh.seeded(seed)
                .types(Piece.CRATE, Piece.SHIP, Piece.PLAYER, Piece.DOOR, Piece.SPARK)
                .containers(containers)
                .start();
    }

    Piece spawn(EntityType<Piece> type, String name, Place place) {
        Piece piece = mesh.spawn(type, Piece.named(name), place);
        pieces.add(piece);
        return piece;
    }

    Pending<Piece> login(String name) {
        return mesh.claim(Piece.PLAYER, name, () -> Piece.named(name));
    }

    Piece the(String name) {
        List<Piece> found =
                pieces.stream().filter(piece -> piece.name.equals(name)).toList();
        assertThat(found).as("the pieces named %s on %s", name, mesh.id()).hasSize(1);
        return found.get(0);
    }

    List<String> names() {
        return pieces.stream().map(piece -> piece.name).toList();
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (!pieces.contains(entity)) pieces.add((Piece) entity);
        heard.add(how.kind() + " " + ((Piece) entity).name);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        pieces.remove(entity);
        lastDeparture = why;
        heard.add("left " + why.kind() + " " + ((Piece) entity).name);
    }

    @Override
    public void onContainerReady(Container container) {
        heard.add("ready " + container.id());
    }

    @Override
    public void onRestoreFailed(String key, Exception why) {
        heard.add("unreadable: " + why.getMessage());
    }

    @Override
    public void onSaveFailed(Object entity, Exception why) {
        heard.add("unsaved: " + why.getMessage());
    }

    @Override
    public void onDeclaredDead() {
        heard.add("dead");
    }
}
