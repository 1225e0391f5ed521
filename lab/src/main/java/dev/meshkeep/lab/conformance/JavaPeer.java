package dev.meshkeep.lab.conformance;

import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Question;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The same game as a driver's, in Java and on a thread of its own. */
final class JavaPeer {
    static final class Owner {
        long gold;
        String note = "";
    }

    record Pay(long amount) {}

    record Balance() {}

    static final long REFUSED_AMOUNT = 13;
    static final MessageType<Pay> PAY = MessageType.of("pay", Pay.class);
    static final Question<Balance, Long> BALANCE =
            MessageType.of("balance", Balance.class).answeredWith(Long.class);
    static final EntityType<Owner> PURSE = withGold(EntityType.inWorld("purse", Owner::new))
            .handoverOnly("note", Codecs.STRING, purse -> purse.note, (purse, note) -> purse.note = note)
            .build();
    static final EntityType<Owner> WAGON =
            withGold(EntityType.inWorld("wagon", Owner::new)).carrier().build();
    static final EntityType<Owner> HERO = withGold(EntityType.byKey("hero", Owner::new))
            .on(PAY, (hero, pay, tx) -> {
                hero.gold += pay.amount();
                if (pay.amount() == REFUSED_AMOUNT) tx.refuse("unlucky");
            })
            .onReturned(PAY, (hero, pay, tx) -> hero.gold += pay.amount())
            .answer(BALANCE, (hero, question, tx) -> hero.gold)
            .build();

    private final Rig rig;
    private final Worker mesh;
    private final CompletableFuture<Void> loop;
    private volatile boolean stopping;

    JavaPeer(Rig rig, Path clientProperties, String id) {
        this.rig = rig;
        mesh = Worker.builder(clientProperties).id(id).types(PURSE, WAGON, HERO).start();
        loop = rig.inThread(() -> {
            try (mesh) {
                for (Frames frames = new Frames(); !stopping; frames.awaitNext()) mesh.poll(Duration.ofMillis(8));
            }
        });
    }

    <T> T call(Function<Worker, Pending<T>> call) {
        return await(mesh.submit(call));
    }

    <T> T look(Function<Worker, T> look) {
        return await(CompletableFuture.supplyAsync(() -> look.apply(mesh), mesh.executor()));
    }

    String spawn(EntityType<Owner> type, long gold, Function<Worker, Place> place) {
        Owner owner = new Owner();
        owner.gold = gold;
        String key = look(worker -> worker.keyOf(worker.spawn(type, owner, place.apply(worker))));
        call(Worker::flush);
        return key;
    }

    Optional<Holding> holding(String key) {
        return look(worker -> worker.find(key).map(Owner.class::cast).map(owner -> {
            Whereabouts place = worker.placeOf(owner);
            return new Holding(owner.gold, owner.note, place.containerId() + place.carrierKey());
        }));
    }

    long storedGold(String key) {
        return call(worker -> worker.peek(key))
                .flatMap(saved -> saved.get("gold", Codecs.LONG))
                .orElse(-1L);
    }

    boolean isReady(String container) {
        return look(
                worker -> worker.container(container).filter(Container::isReady).isPresent());
    }

    /** Leaves without handing anything over. */
    void stop() {
        stopping = true;
        loop.join();
    }

    static Owner held(Worker worker, String key) {
        return (Owner) worker.find(key).orElseThrow();
    }

    private <T> T await(CompletableFuture<T> result) {
        rig.await("the Java worker's call", result::isDone);
        return result.join();
    }

    private static EntityType.Builder<Owner> withGold(EntityType.Builder<Owner> type) {
        return type.field("gold", Codecs.LONG, owner -> owner.gold, (owner, gold) -> owner.gold = gold);
    }
}
