package dev.meshkeep.lab.simulation;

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

    final Build build;
    final Host host;
    final Worker worker;
    final GameChecks checks;
    final List<Thing> things = new ArrayList<>();
    final List<Pending<?>> awaited = new ArrayList<>();

    final PostPlay post;
    final WatchPlay watch;
    private final World world;
    final Play play;
    private final Map<String, Thing> doors = new HashMap<>();
    private boolean closed;

    Server(World world, String id) {
        this.world = world;
        build = world.deployed;
        host = world.mesh.newHost();
        worker = Worker.builder(host, NO_CACHE)
                .id(id)
                .types(build.types())
                .gameVersion("v" + build.version())
                .onError(Server::onError)
                .maxBacklogBytes(world.maxBacklogBytes)
                .drainTimeout(Duration.ofSeconds(4))
                .listener(this)
                .start();
        checks = new GameChecks(world, host, worker);
        play = new Play(world, this);
        post = new PostPlay(world, this);
        watch = new WatchPlay(world, this);
        world.timeline.every(world.random.nextLong(16, 50) * 1_000_000, this::frame);
    }

    boolean isAlive() {
        return !closed && !host.isCrashed();
    }

    /** Follows a result, which must come some day, one way or the other. */
    <T> Pending<T> await(Pending<T> pending) {
        awaited.add(pending.otherwise(failure -> {
            if (failure.kind() == MeshException.Kind.UNREADABLE && isTooNew(failure)) {
                world.meet(HardCase.LOGIN_ON_TOO_OLD_A_BUILD);
            } else if (failure.kind() == MeshException.Kind.FAILED || failure.kind() == MeshException.Kind.UNREADABLE) {
                if (!Bug.isBehind(failure)
                        && !(world.buggy && String.valueOf(failure.getMessage()).contains("saved all but")))
                    throw failure;
            }
        }));
        if (world.hasBug(30)) pending.then(result -> Bug.strike(things.size()));
        return pending;
    }

    private boolean isTooNew(Exception why) {
        return build.version() == 1 && String.valueOf(why.getMessage()).contains("saved at version 2");
    }

    private static void onError(String where, Throwable thrown) {
        if (thrown instanceof Guarantee.Violation violation) throw violation;
        if (!Bug.isBehind(thrown)) throw new IllegalStateException("in %s: %s".formatted(where, thrown), thrown);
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
        if (host.isCrashed()) return false;
        checks.frameEnded();

        if (world.playing) watch.tick();
        awaited.removeIf(Pending::isDone);
        if (!worker.isRunning()) {
            shutDown();
            return false;
        }
        worker.reportTick(Duration.ofNanos(things.size() * 400_000L));
        if (world.playing) play.tick();
        if (world.playing && world.messages) play.attempt(post::tick);
        return true;
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        Thing thing = (Thing) entity;
        world.trace(worker.id(), host.incarnation(), how);
        if (how.kind() == Arrival.Kind.RESTORED && thing.id == world.poison) host.crash();
        if (host.isCrashed()) return;
        checks.arrived(thing, how);
        watch.arrived(how);
        if (!things.contains(thing)) things.add(thing);
        if (world.hasBug(40)) Bug.strike(thing.id);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        Thing thing = (Thing) entity;
        world.trace(worker.id(), host.incarnation(), why);
        if (why.kind() == Departure.Kind.WANTED_ELSEWHERE
                && build.version() == 2
                && !world.downgrades
                && !world.buggy) {
            Guarantee.NOTHING_IS_STRANDED.require(
                    !world.store.isWantedOnlyByOldBuilds(why.key()) || leavesWithItsCarrier(why),
                    "%s was given up to a build that cannot read it",
                    why.key());
        }
        if (worker.holds(thing)) return;
        things.remove(thing);
        // As a scene would on being loaded again. Its record, if it has one, then gives it its state.
        if (doors.containsValue(thing)) {
            thing.items.clear();
            thing.taken.clear();
        }
        if (world.hasBug(40)) Bug.strike(thing.id);
    }

    /** The store may not know yet that it is aboard one, which a new build has asked for. */
    private boolean leavesWithItsCarrier(Departure why) {
        // A tool has asked, and tools read every build's records.
        if (why.newHolder().isEmpty()) return true;
        String claimant = why.newHolder().orElseThrow().workerId();
        return world.living().stream()
                .anyMatch(other -> other.worker.id().equals(claimant) && other.build.version() == 2);
    }

    @Override
    public void onContainerGained(Container container) {
        checks.gained(container);
        int index = World.CONTAINERS.indexOf(container.id());
        if (index < 0) return;
        Thing door = doors.computeIfAbsent(container.id(), id -> world.newThing());
        await(worker.bind(build.door(), index + 1L, door, container));
    }

    @Override
    public void onContainerReady(Container container) {
        checks.ready(container);
        await(container.seedOnce("start", seeder -> {
            Thing ship = seeder.spawn(build.ship(), world.newThing());
            Thing crate = seeder.spawn(build.crate(), world.newThing(), Place.aboard(ship));
            // The same item each time, so a second seeding would double it.
            crate.items.add(container.id().hashCode() | Integer.MIN_VALUE);
            if (world.hasBug(10)) Bug.strike(ship.id);
            things.addAll(List.of(ship, crate));
        }));
    }

    @Override
    public void onRestoreFailed(String key, Exception why) {
        Guarantee.VALUES_LOAD_AS_SAVED.require(Bug.isBehind(why) || isTooNew(why), "%s was refused: %s", key, why);
        world.store.allowUnload(key);
        checks.setAside();
        world.meet(HardCase.SET_ASIDE);
    }

    @Override
    public void onSaveFailed(Object entity, Exception why) {
        if (!Bug.isBehind(why)) throw new IllegalStateException(why);
        world.meet(HardCase.SAVE_FAILED);
    }

    @Override
    public void onDeclaredDead() {
        world.meet(HardCase.DECLARED_DEAD_ALIVE);
    }
}
