package dev.meshkeep.it.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.space.Pose;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A game with what a support desk is asked about, on a thread of its own. Its containers are c0 to c3. */
final class Market implements WorkerListener, AutoCloseable {
    enum Rank {
        NOVICE,
        KNIGHT
    }

    record Item(String id, int count) {}

    record Gift(Item item, String note) {}

    static final class Player {
        String name = "";
        long gold = 100;
        Rank rank = Rank.NOVICE;
        float lean = -0f;
        List<Item> bag = new ArrayList<>(List.of(new Item("rope", 1), new Item("apple", 3)));
        Pose pose = Pose.ORIGIN;
    }

    static final class Ore {
        int weight = 1;
    }

    static final MessageType<Gift> GIFT = MessageType.of("gift", Gift.class);

    static final EntityType<Ore> ORE = EntityType.inWorld("ore", Ore::new)
            .carrier()
            .field("weight", Codecs.INT, ore -> ore.weight, (ore, weight) -> ore.weight = weight)
            .build();

    /** Its first version weighed in stones. */
    private static final EntityType<Ore> RELIC = relic().version(2)
            .upgrade(1, old -> old.convert("weight", Codecs.INT, Codecs.INT, stones -> stones * 14))
            .build();

    /** While it is false, gifts are refused, and the game throws at ore that has no weight. */
    volatile boolean tolerant = true;

    final EntityType<Player> player = EntityType.byKey("player", Player::new)
            .displayName(one -> one.name)
            .pose(one -> one.pose, (one, pose) -> one.pose = pose)
            .field("nick", Codecs.STRING, one -> one.name, (one, name) -> one.name = name)
            .field("gold", Codecs.LONG, one -> one.gold, (one, gold) -> one.gold = gold)
            .field("lean", Codecs.FLOAT, player -> player.lean, (player, lean) -> player.lean = lean)
            .field("rank", Codecs.enumByName(Rank.class), one -> one.rank, (one, rank) -> one.rank = rank)
            .field(
                    "bag",
                    Codecs.listOf(Codecs.recordOf(Item.class)),
                    one -> one.bag,
                    (one, bag) -> one.bag = new ArrayList<>(bag))
            .on(GIFT, (one, gift, tx) -> {
                if (tolerant) one.bag.add(gift.item());
                else tx.refuse("the bag is full");
            })
            .build();

    private final Worker mesh;
    private final Thread thread = new Thread(this::run, "market");
    private volatile boolean stopped;

    Market(MeshConfig config) {
        mesh = Worker.builder(config)
                .id("w1")
                .types(player, ORE, RELIC)
                .listener(this)
                .start();
        thread.start();
    }

    private static EntityType.Builder<Ore> relic() {
        return EntityType.byKey("relic", Ore::new)
                .field("weight", Codecs.INT, ore -> ore.weight, (ore, weight) -> ore.weight = weight);
    }

    /** An earlier build of the game stores {@code relic:1}. */
    static void leaveARelic(MeshConfig config) {
        EntityType<Ore> first = relic().build();
        try (Worker old = Worker.builder(config).id("w0").types(first).join(Rig.PATIENCE)) {
            Pending<Ore> found = old.claim(first, "relic:1", Ore::new);
            Browser.eventually(() -> {
                old.poll(Duration.ofMillis(8));
                assertThat(found.isDone()).isTrue();
            });
            old.shutdown(Rig.PATIENCE);
        }
    }

    /** Has the game do something, and waits until that is stored. */
    <T> T play(Function<Worker, Pending<T>> deed) {
        T result = mesh.submit(deed).join();
        mesh.submit(Worker::flush).join();
        return result;
    }

    /** Whether it has restored every container. */
    boolean isReady() {
        return CompletableFuture.supplyAsync(
                        () -> mesh.containers().stream()
                                        .filter(Container::isReady)
                                        .count()
                                == 4,
                        mesh.executor())
                .join();
    }

    Player login(String key, String name) {
        Player fresh = new Player();
        fresh.name = name;
        return play(worker -> worker.claim(
                player, key, () -> fresh, Place.in(worker.container("c0").orElseThrow())));
    }

    Ore mine(String key, String container) {
        return play(worker -> worker.claim(
                ORE, key, Ore::new, Place.in(worker.container(container).orElseThrow())));
    }

    <T> void change(T entity, Consumer<T> change) {
        play(worker -> {
            change.accept(entity);
            return worker.saveNow(entity, "a quest");
        });
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (entity instanceof Ore ore && ore.weight == 0 && !tolerant)
            throw new IllegalStateException("it weighs nothing");
    }

    private void run() {
        try (mesh) {
            for (Frames frames = new Frames(); mesh.isRunning() && !stopped; frames.awaitNext())
                mesh.poll(Duration.ofMillis(8));
        }
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        thread.join();
    }
}
