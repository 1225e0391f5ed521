package dev.meshkeep.lab.drill.rollback;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.WorkerLoop;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A game in which gold only ever moves: between purses, into new crates, and out of crates that are then destroyed. */
final class Market implements WorkerListener {
    static final String CONTAINER = "market";
    static final int PURSES = 40;
    static final int GOLD_EACH = 1_000;

    static final class Holding {
        int gold;
        boolean isCrate;
    }

    private static final EntityType<Holding> PURSE = declared(EntityType.inWorld("purse", Holding::new));
    private static final EntityType<Holding> PLAYER = declared(EntityType.byKey("player", Holding::new));
    private static final EntityType<Holding> CRATE = declared(EntityType.inWorld("crate", Holding::new));
    private static final int PLAYERS = 4;

    private final Random random = new Random();
    private final List<Holding> here = new ArrayList<>();
    private final Map<String, Pending<Holding>> logins = new HashMap<>();
    private final Worker mesh;
    private boolean playing = true;
    private long trades;

    private Market(Path clientProperties) {
        mesh = Worker.builder(clientProperties)
                .id("market")
                .types(PURSE, PLAYER, CRATE)
                .listener(this)
                .join(Rig.PATIENCE);
    }

    /** Takes the client.properties. It obeys "play" and "rest", and answers any other line with it, its gold and its trades. */
    public static void main(String[] arguments) {
        Market market = new Market(Path.of(arguments[0]));
        WorkerLoop.run(market.mesh, market::obey, market::frame);
    }

    static int goldOf(Entity entity) {
        byte[] gold = StateBlob.parse(StateBlob.bytesOf(entity.getState())).get("gold");
        return gold == null ? 0 : Codecs.INT.decode(gold);
    }

    private static EntityType<Holding> declared(EntityType.Builder<Holding> type) {
        return type.field("gold", Codecs.INT, it -> it.gold, (it, gold) -> it.gold = gold)
                .field("isCrate", Codecs.BOOLEAN, it -> it.isCrate, (it, is) -> it.isCrate = is)
                .build();
    }

    private void obey(String order) {
        if (order.equals("play") || order.equals("rest")) {
            playing = order.equals("play");
        } else if (isOpen() && here.stream().filter(it -> !it.isCrate).count() == PURSES + PLAYERS) {
            String answer = order + " " + here.stream().mapToLong(it -> it.gold).sum() + " " + trades;
            mesh.flush().then(saved -> System.out.println(answer));
        }
    }

    /** It trades with whatever it holds, ready or not, and logs each player in again at once. */
    private void frame() {
        mesh.poll(Duration.ofMillis(5));
        if (!mesh.health().isMember() || !mesh.health().hasRoom()) return;
        logins.values().removeIf(Pending::isDone);
        for (int i = 0; i < PLAYERS && (trades > 0 || isOpen()); i++) {
            String key = "player:" + i;
            if (mesh.find(key).isEmpty())
                logins.computeIfAbsent(key, it -> mesh.claim(PLAYER, it, Holding::new, Place.in(CONTAINER)));
        }
        if (playing && !here.isEmpty())
            trade(here.get(random.nextInt(here.size())), here.get(random.nextInt(here.size())));
    }

    private void trade(Holding giver, Holding taker) {
        if (giver.equals(taker) || taker.isCrate || !mesh.holds(giver) || !mesh.holds(taker)) return;
        int gold = giver.isCrate ? giver.gold : random.nextInt(giver.gold / 10 + 1);
        boolean drops = !giver.isCrate && random.nextInt(4) == 0;
        Holding receiver = drops ? new Holding() : taker;
        receiver.isCrate = drops;
        mesh.together("trade:" + ++trades, List.of(giver, taker), together -> {
            giver.gold -= gold;
            receiver.gold += gold;
            if (drops) together.spawn(CRATE, receiver, Place.in(CONTAINER));
            if (giver.isCrate) together.destroy(giver);
        });
        if (drops) here.add(receiver);
    }

    private boolean isOpen() {
        return mesh.container(CONTAINER).filter(Container::isReady).isPresent();
    }

    @Override
    public void onContainerReady(Container container) {
        container.seedOnce("purses", seeder -> {
            for (int i = 0; i < PURSES; i++) {
                Holding purse = new Holding();
                purse.gold = GOLD_EACH;
                here.add(seeder.spawn(PURSE, purse));
            }
        });
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        here.add((Holding) entity);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        here.remove((Holding) entity);
    }
}
