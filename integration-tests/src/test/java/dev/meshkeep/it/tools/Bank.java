package dev.meshkeep.it.tools;

import static org.awaitility.Awaitility.await;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.space.Pose;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.OperatorEdit;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Question;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A game of purses, on a real worker and a thread of its own. */
final class Bank implements AutoCloseable {
    static final class Purse {
        int gold;
        String owner = "";
        List<String> bag = new ArrayList<>();
        Pose pose = Pose.ORIGIN;
    }

    record Gift(int gold, @Nullable String note, Map<String, Integer> extras) {}

    private static final Question<Gift, Integer> GIFT =
            MessageType.of("gift", Gift.class).answeredWith(Integer.class);
    private static final EntityType<Purse> PURSE = declared(EntityType.inWorld("purse", Purse::new));
    private static final EntityType<Purse> SHIP =
            declared(EntityType.<Purse>inWorld("barge", Purse::new).carrier());
    private static final EntityType<Purse> PLAYER = declared(EntityType.<Purse>byKey("player", Purse::new)
            .pose(player -> player.pose, (player, pose) -> player.pose = pose)
            .field(
                    "bag",
                    Codecs.listOf(Codecs.STRING),
                    player -> player.bag,
                    (player, bag) -> player.bag = new ArrayList<>(bag))
            .answer(GIFT, (player, gift, tx) -> {
                if (player.owner.equals("closed")) tx.refuse("it takes no gifts");
                else player.gold += gift.gold();
                return player.gold;
            })
            .onReturned(GIFT, (player, gift, why) -> player.gold += gift.gold()));

    /** What the game was told of departures and edits. */
    final List<String> heard = new CopyOnWriteArrayList<>();

    /** The keys at whose arrival the game throws. */
    final Set<String> cursed = ConcurrentHashMap.newKeySet();

    private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
    private final Worker worker;

    Bank(MeshConfig config) {
        worker = Worker.builder(config)
                .id("teller")
                .types(PURSE, SHIP, PLAYER)
                .listener(new WorkerListener() {
                    @Override
                    public void onArrive(Object entity, Arrival how) {
                        if (cursed.contains(how.key())) throw new IllegalStateException("it is cursed");
                    }

                    @Override
                    public void onLeave(Object entity, Departure why) {
                        heard.add(why.key() + " left");
                    }

                    @Override
                    public void onEdit(Object entity, OperatorEdit edit) {
                        heard.add(edit.key() + " edited " + edit.fields() + ": " + edit.reason());
                    }
                })
                .join(Operator.PATIENCE);
        var unused = loop.scheduleWithFixedDelay(() -> worker.poll(Duration.ofMillis(5)), 0, 5, TimeUnit.MILLISECONDS);
    }

    private static EntityType<Purse> declared(EntityType.Builder<Purse> type) {
        return type.field("gold", Codecs.INT, purse -> purse.gold, (purse, gold) -> purse.gold = gold)
                .field("owner", Codecs.STRING, purse -> purse.owner, (purse, owner) -> purse.owner = owner)
                .build();
    }

    String open(String container, int gold) {
        return spawn(PURSE, container, gold);
    }

    String launch(String container) {
        return spawn(SHIP, container, 0);
    }

    Purse logIn(String key) {
        return finish(() -> worker.claim(PLAYER, key, Purse::new, Place.in("hall")));
    }

    void logOut(String key) {
        finish(() -> worker.release(purse(key)));
    }

    void board(String key, String ship) {
        finish(() -> {
            worker.move(purse(key), Place.aboard(purse(ship)));
            return worker.flush();
        });
    }

    /** Moves gold into a new purse, which another then empties and destroys. */
    void smuggle(String from, String to, int gold) {
        Purse bag = new Purse();
        finish(() -> worker.together("drop", List.of(purse(from)), trade -> {
            purse(from).gold -= gold;
            bag.gold = gold;
            trade.spawn(PURSE, bag, Place.in("hall"));
        }));
        finish(() -> worker.together("pick-up", List.of(purse(to), bag), trade -> {
            purse(to).gold += bag.gold;
            trade.destroy(bag);
        }));
    }

    private String spawn(EntityType<Purse> type, String container, int gold) {
        await().atMost(Operator.PATIENCE)
                .until(() -> call(() ->
                        worker.container(container).filter(Container::isReady).isPresent()));
        Purse purse = new Purse();
        purse.gold = gold;
        String key = call(() -> worker.keyOf(worker.spawn(type, purse, Place.in(container))));
        finish(worker::flush);
        return key;
    }

    void pay(String id, String from, String to, int gold) {
        finish(() -> worker.together(id, List.of(purse(from), purse(to)), trade -> {
            purse(from).gold -= gold;
            purse(to).gold += gold;
        }));
    }

    void give(String from, String to, int gold, Duration delay) {
        finish(() -> worker.together("present", List.of(purse(from)), trade -> {
            purse(from).gold -= gold;
            trade.sendAfter(delay, to, GIFT, new Gift(gold, "from " + from, Map.of()));
        }));
    }

    void earn(String key, int gold, String reason) {
        finish(() -> {
            purse(key).gold += gold;
            return worker.saveNow(purse(key), reason);
        });
    }

    /** A change that only a last save or the periodic pass will find. */
    void earnQuietly(String key, int gold) {
        call(() -> purse(key).gold += gold);
    }

    void destroy(String key) {
        finish(() -> worker.destroy(purse(key)));
    }

    void awaitAlive(String key, Predicate<Purse> condition) {
        await().atMost(Operator.PATIENCE).until(() -> call(() -> holds(key) && condition.test(purse(key))));
    }

    void awaitGone(String key) {
        await().atMost(Operator.PATIENCE).until(() -> call(() -> !holds(key)));
    }

    private boolean holds(String key) {
        return worker.find(key).isPresent();
    }

    private Purse purse(String key) {
        return (Purse) worker.find(key).orElseThrow();
    }

    private <T> T finish(Supplier<Pending<T>> write) {
        Pending<T> pending = call(write);
        await().atMost(Operator.PATIENCE).pollInterval(Duration.ofMillis(10)).until(() -> call(pending::isDone));
        return call(pending::result);
    }

    <T> T call(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, loop).join();
    }

    @Override
    public void close() {
        call(() -> worker.shutdown(Duration.ofSeconds(10)));
        loop.shutdownNow();
    }
}
