package dev.meshkeep.simulation;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One process of the simulated game: its worker, its loop and what it holds. */
final class Server implements WorkerListener {
    private static final SharedCache NO_CACHE = SharedCache.open(Map.of("cache.mode", "off"));

    final Host host;
    final Worker worker;
    final GameChecks checks;
    final List<Thing> things = new ArrayList<>();
    final List<Pending<?>> awaited = new ArrayList<>();

    private final World world;
    private final Play play;
    private final Map<String, Thing> doors = new HashMap<>();
    private boolean closed;

    Server(World world, String id) {
        this.world = world;
        host = world.mesh.newHost();
        worker = Worker.builder(host, NO_CACHE)
                .id(id)
                .types(Thing.CRATE, Thing.SHIP, Thing.PLAYER, Thing.DOOR, Thing.SPARK)
                .maxBacklogBytes(world.maxBacklogBytes)
                .drainTimeout(Duration.ofSeconds(4))
                .listener(this)
                .start();
        checks = new GameChecks(world, host, worker);
        play = new Play(world, this);
        world.timeline.every(world.random.nextLong(16, 50) * 1_000_000, this::frame);
    }

    boolean isAlive() {
        return !closed && !host.isCrashed();
    }

    /** Follows a result, which must come some day, one way or the other. */
    <T> Pending<T> await(Pending<T> pending) {
        awaited.add(pending.otherwise(failure -> {
            if (failure.kind() == MeshException.Kind.FAILED || failure.kind() == MeshException.Kind.UNREADABLE)
                throw failure;
        }));
        return pending;
    }

    /** Leaves the mesh. Whatever the worker does not name as unsaved is acknowledged by that. */
    void shutDown() {
        closed = true;
        Map<String, Runnable> promises = new LinkedHashMap<>();
        things.stream().filter(worker::holds).forEach(thing -> promises.put(worker.keyOf(thing), checks.saved(thing)));
        worker.shutdown(Duration.ofMillis(world.random.nextInt(500))).forEach(promises::remove);
        promises.values().forEach(Runnable::run);
    }

    private boolean frame() {
        if (!isAlive()) return false;
        if (!host.isRunning()) return true;
        long beforeNanos = host.nanoTime();
        // Virtual time stands still inside a poll, so only an empty budget ever cuts one short.
        worker.poll(world.random.nextInt(3) == 0 ? Duration.ZERO : Duration.ofMillis(2));
        Guarantee.THE_GAME_LOOP_IS_FREE.require(host.nanoTime() == beforeNanos, "a poll of %s waited", worker.id());
        checks.frameEnded();
        awaited.removeIf(Pending::isDone);
        if (!worker.isRunning()) {
            shutDown();
            return false;
        }
        worker.reportTick(Duration.ofNanos(things.size() * 400_000L));
        if (world.playing) play.tick();
        return true;
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        Thing thing = (Thing) entity;
        world.trace(worker.id(), host.incarnation(), how);
        checks.arrived(thing, how);
        if (!things.contains(thing)) things.add(thing);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        Thing thing = (Thing) entity;
        world.trace(worker.id(), host.incarnation(), why);
        if (worker.holds(thing)) return;
        things.remove(thing);
        // As a scene would on being loaded again. Its record, if it has one, then gives it its state.
        if (doors.containsValue(thing)) thing.items.clear();
    }

    @Override
    public void onContainerGained(Container container) {
        checks.gained(container);
        int index = World.CONTAINERS.indexOf(container.id());
        if (index < 0) return;
        Thing door = doors.computeIfAbsent(container.id(), id -> world.newThing());
        await(worker.bind(Thing.DOOR, index + 1L, door, container));
    }

    @Override
    public void onContainerReady(Container container) {
        checks.ready(container);
        await(container.seedOnce("start", seeder -> {
            Thing ship = seeder.spawn(Thing.SHIP, world.newThing());
            Thing crate = seeder.spawn(Thing.CRATE, world.newThing(), Place.aboard(ship));
            // The same item each time, so a second seeding would double it.
            crate.items.add(container.id().hashCode() | Integer.MIN_VALUE);
            things.addAll(List.of(ship, crate));
        }));
    }

    @Override
    public void onRestoreFailed(String key, Exception why) {
        throw new IllegalStateException("cannot restore " + key, why);
    }

    @Override
    public void onSaveFailed(Object entity, Exception why) {
        throw new IllegalStateException(why);
    }

    @Override
    public void onDeclaredDead() {
        world.meet(HardCase.DECLARED_DEAD_ALIVE);
    }
}
