package dev.meshkeep.it.tools;

import static org.awaitility.Awaitility.await;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A game of purses, on a real worker and a thread of its own. */
final class Bank implements AutoCloseable {
    static final class Purse {
        int gold;
        String owner = "";
    }

    private static final EntityType<Purse> PURSE = EntityType.inWorld("purse", Purse::new)
            .field("gold", Codecs.INT, purse -> purse.gold, (purse, gold) -> purse.gold = gold)
            .field("owner", Codecs.STRING, purse -> purse.owner, (purse, owner) -> purse.owner = owner)
            .build();

    private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
    private final Worker worker;

    Bank(MeshConfig config) {
        worker = Worker.builder(config).id("teller").types(PURSE).join(Operator.PATIENCE);
        var unused = loop.scheduleWithFixedDelay(() -> worker.poll(Duration.ofMillis(5)), 0, 5, TimeUnit.MILLISECONDS);
    }

    String open(String container, int gold) {
        await().atMost(Operator.PATIENCE)
                .until(() -> call(() ->
                        worker.container(container).filter(Container::isReady).isPresent()));
        Purse purse = new Purse();
        purse.gold = gold;
        String key = call(() -> worker.keyOf(worker.spawn(PURSE, purse, Place.in(container))));
        finish(worker::flush);
        return key;
    }

    void pay(String id, String from, String to, int gold) {
        finish(() -> worker.together(id, List.of(purse(from), purse(to)), trade -> {
            purse(from).gold -= gold;
            purse(to).gold += gold;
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

    private void finish(Supplier<Pending<Saved>> write) {
        Pending<Saved> pending = call(write);
        await().atMost(Operator.PATIENCE).pollInterval(Duration.ofMillis(10)).until(() -> call(pending::isDone));
        call(pending::result);
    }

    private <T> T call(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, loop).join();
    }

    @Override
    public void close() {
        call(() -> worker.shutdown(Duration.ofSeconds(10)));
        loop.shutdownNow();
    }
}
