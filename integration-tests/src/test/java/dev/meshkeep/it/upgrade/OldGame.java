package dev.meshkeep.it.upgrade;

import dev.meshkeep.space.Pose;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A game as it was written for the first release. It must go on compiling against every release, as it is. */
final class OldGame implements WorkerListener, AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final String CACHED_KEY = "terrain.v1";
    static final byte[] CACHED = {3, 1, 4, 1, 5};
    static final String WORLD = """
            version: 1
            containers:
              - {id: harbour, center: [32, 0, 32], size: 64}
              - {id: market, center: [96, 0, 32], size: 64}
            """;

    enum Rank {
        GUEST,
        ADMIN,
        BANNED
    }

    record Item(String name, int count, Rank needs) {}

    static class Being {
        @Persist
        long gold;
    }

    static final class Player extends Being {
        @Persist
        Rank rank = Rank.GUEST;

        @Persist
        String title = "";

        @Persist
        List<Item> bag = new ArrayList<>();

        @Persist
        Map<String, Float> skills = new HashMap<>();

        @Persist
        Optional<UUID> guild = Optional.empty();

        @Override
        public String toString() {
            return Arrays.asList(gold, rank, title, bag, new TreeMap<>(skills), guild)
                    .toString();
        }
    }

    static final class Thing {
        String label = "";
        int gold;
        Rank lock = Rank.GUEST;
        Pose pose = Pose.ORIGIN;

        @Override
        public String toString() {
            return Arrays.asList(
                            label,
                            gold,
                            lock,
                            pose.position().x(),
                            pose.position().z(),
                            pose.rotation().w())
                    .toString();
        }
    }

    static final EntityType<Player> PLAYER =
            EntityType.byKey("player", Player::new).annotatedFields().build();
    static final EntityType<Thing> CRATE = thing("crate").build();
    static final EntityType<Thing> SHIP = thing("ship")
            .carrier()
            .version(2)
            .upgrade(1, old -> old.rename("coins", "gold"))
            .build();

    final Worker mesh;
    final Map<String, Object> here = new TreeMap<>();
    final List<String> troubles = new ArrayList<>();

    OldGame(WorkerBuilder builder) {
        mesh = builder.id("game").types(PLAYER, CRATE, SHIP).listener(this).join(PATIENCE);
        until(
                "both containers",
                () -> mesh.containers().stream().filter(Container::isReady).count() == 2);
    }

    private static EntityType.Builder<Thing> thing(String name) {
        return EntityType.inWorld(name, Thing::new)
                .pose(thing -> thing.pose, (thing, pose) -> thing.pose = pose)
                .field("label", Codecs.STRING, thing -> thing.label, (thing, label) -> thing.label = label)
                .field("gold", Codecs.INT, thing -> thing.gold, (thing, gold) -> thing.gold = gold)
                .field("lock", Codecs.enumOf(Rank.class), thing -> thing.lock, (thing, lock) -> thing.lock = lock);
    }

    /** A line with all that the game knows of an entity that is here. */
    String describe(Object entity) {
        Whereabouts at = mesh.placeOf(entity);
        return String.join("\t", mesh.keyOf(entity), at.containerId(), at.carrierKey(), entity.toString());
    }

    <T> T result(Pending<T> pending) {
        until("a verdict", pending::isDone);
        return pending.result();
    }

    void until(String what, BooleanSupplier condition) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (!troubles.isEmpty() || System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                throw new IllegalStateException("waited in vain for %s; %s".formatted(what, troubles));
            }
            mesh.poll(Duration.ofMillis(5));
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        here.put(how.key(), entity);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        here.remove(why.key());
    }

    @Override
    public void onRestoreFailed(String key, Exception why) {
        troubles.add(key + ": " + why);
    }

    @Override
    public void close() {
        mesh.close();
    }
}
