package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.game.Mirror.Standing;
import dev.meshkeep.sidecar.protocol.ArrivalKind;
import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Left;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Placed;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entities that the game has, by their ids. It tells the game of each that comes, moves or goes. */
final class Mirrors {
    /** What the core and this package keep for an entity beside its state, as measured. */
    private static final int OVERHEAD_BYTES = 750;

    /** The name and the length of a value in a state. */
    private static final int ENTRY_BYTES = 24;

    private final Outlet outlet;
    private final Worker worker;
    private final RemoteGame.Core core;
    private final Map<Long, Mirror> byId = new HashMap<>();
    private final List<Consumer<Mirror>> onVoid = new ArrayList<>();
    private final List<Mirror> setDown = new ArrayList<>();
    private long lastId;
    private long bytes;

    Mirrors(Outlet outlet, Worker worker, RemoteGame.Core core) {
        this.outlet = outlet;
        this.worker = worker;
        this.core = core;
    }

    /** Hears of each entity whose id has just become void, so that no answer for that id is awaited. */
    void whenVoid(Consumer<Mirror> listener) {
        onVoid.add(listener);
    }

    /** About how much of the heap its entities take. */
    long bytes() {
        return bytes;
    }

    /** Null if it has left, which the game may not know yet. */
    @Nullable
    Mirror find(long id) {
        Mirror mirror = byId.get(id);
        return mirror != null && worker.holds(mirror) ? mirror : null;
    }

    Mirror require(long id) {
        Mirror mirror = find(id);
        if (mirror != null) return mirror;
        throw new MeshException(
                MeshException.Kind.NOT_HELD,
                "the call changed nothing, because an entity of it has left this worker or was put back");
    }

    dev.meshkeep.worker.Place resolve(Place place) {
        return Translation.read(place, this::require);
    }

    void take(Mirror mirror, Mirror.Checked content) {
        mirror.take(content);
        if (content.values() != null) count(mirror);
    }

    Mirror take(long id, Content content) {
        Mirror mirror = require(id);
        take(mirror, mirror.check(content));
        return mirror;
    }

    void add(long id, Mirror mirror) {
        mirror.id = id;
        mirror.standing = Standing.IN_GAME;
        byId.put(id, mirror);
        count(mirror);
    }

    /** The game no longer has it. */
    void drop(Mirror mirror) {
        boolean hadId = byId.remove(mirror.id, mirror);
        mirror.standing = Standing.GIVEN_UP;
        bytes -= mirror.countedBytes;
        mirror.countedBytes = 0;
        if (hadId) onVoid.forEach(listener -> listener.accept(mirror));
    }

    void left(Mirror mirror, DepartureKind why) {
        if (mirror.standing == Standing.IN_GAME) outlet.tell(new Left(mirror.id, why));
        drop(mirror);
    }

    /** Gives the game an entity under a new id. Whatever it has done under the old one, and is still on its way, is void. */
    void announce(Mirror mirror, ArrivalKind kind, String key, dev.meshkeep.worker.Whereabouts place) {
        boolean isPawn = mirror.standing == Standing.IN_GAME && kind != ArrivalKind.PUT_BACK;
        boolean keepsPose = mirror.keepsPose || (isPawn && !mirror.isPoseNew);
        long onto = mirror.standing == Standing.GIVEN_UP ? 0 : mirror.id;
        drop(mirror);
        add(--lastId, mirror);
        mirror.keepsPose = false;
        mirror.isPoseNew = false;
        mirror.posesOnTheWay = 0;
        outlet.tell(new Arrived(
                mirror.id,
                onto,
                kind,
                mirror.type.index,
                key,
                Translation.write(place),
                Translation.write(mirror.values()),
                Stream.of(mirror.travelling).allMatch(value -> value.length == 0)
                        ? List.of()
                        : Translation.write(mirror.travelling),
                keepsPose ? null : Translation.write(mirror.pose),
                keepsPose ? null : Translation.write(mirror.velocity),
                worker.holds(mirror) ? worker.groupOf(mirror) : 0));
        // The game has them from now on, and these would be stale at the next arrival.
        mirror.travelling = mirror.type.travelling.absent();
    }

    /** Undoes, in the game, what it has done to an entity and the core has not. */
    void putBack(Mirror mirror) {
        if (!worker.holds(mirror)) return;
        if (mirror.standing == Standing.GIVEN_UP && mirror.type.isScene()) {
            // Only its scene could make it again.
            core.unload(mirror);
        } else {
            announce(mirror, ArrivalKind.PUT_BACK, worker.keyOf(mirror), worker.placeOf(mirror));
        }
    }

    void poseSet(Mirror mirror) {
        mirror.isPoseNew = true;
        if (mirror.standing != Standing.NEW) setDown.add(mirror);
    }

    /** Tells the game of the poses that the core has set by itself. Call it before the next command is applied. */
    void tellPoses() {
        for (Mirror mirror : setDown) {
            if (mirror.isPoseNew && mirror.standing != Standing.GIVEN_UP && worker.holds(mirror))
                tellPlace(mirror, true);
        }
        setDown.clear();
    }

    void tellPlace(Mirror mirror, boolean withPose) {
        mirror.isPoseNew = false;
        if (withPose) mirror.posesOnTheWay++;
        outlet.tell(new Placed(
                mirror.id,
                Translation.write(worker.placeOf(mirror)),
                withPose ? Translation.write(mirror.pose) : null,
                withPose ? Translation.write(mirror.velocity) : null));
    }

    /** The same after a move, which may have taken its riders into another scope. */
    void tellMove(Mirror mirror, String scopeBefore, boolean withPose) {
        tellPlace(mirror, withPose);
        if (worker.placeOf(mirror).scope().equals(scopeBefore)) return;
        Deque<Object> riders = new ArrayDeque<>(worker.ridersOf(mirror));
        for (Object rider; (rider = riders.poll()) != null; riders.addAll(worker.ridersOf(rider)))
            tellPlace((Mirror) rider, false);
    }

    private void count(Mirror mirror) {
        int now = OVERHEAD_BYTES;
        for (byte[] value : mirror.values()) now += ENTRY_BYTES + value.length;
        bytes += now - mirror.countedBytes;
        mirror.countedBytes = now;
    }
}
