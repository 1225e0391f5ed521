package dev.meshkeep.lab.drill.messages;

import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.WorkerLoop;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A worker process of the drill. It ships between depots, and takes players from the others. It prints when messages are stored. */
public final class DepotWorker implements WorkerListener {
    static final String REST = "rest";
    static final String GATHER = "gather";

    private static final int SHIPMENTS_PER_SECOND = 300;
    private static final int LOGINS_PER_SECOND = 5;

    private final EntityType<Depot> player = Depot.type(EntityType.byKey("player", Depot::new), this::stored);
    private final List<Depot> depots = new ArrayList<>();
    private final Random random = new Random();
    private final Rate shipments = new Rate();
    private final Rate logins = new Rate();
    private final Worker mesh;
    private boolean resting;
    private boolean hasStored;

    private DepotWorker(Path clientProperties, String id) {
        EntityType<Depot> vault =
                Depot.type(EntityType.onDemand("vault", Depot::new).idleAfter(Duration.ofMillis(300)), this::stored);
        mesh = Worker.builder(clientProperties)
                .id(id)
                .types(player, vault)
                .listener(this)
                .join(Rig.PATIENCE);
    }

    public static void main(String[] arguments) {
        DepotWorker game = new DepotWorker(Path.of(arguments[0]), arguments[1]);
        WorkerLoop.run(game.mesh, game::obey, game::frame);
    }

    private void obey(String order) {
        resting = true;
        if (order.equals(GATHER)) IntStream.range(0, Depot.PLAYERS).forEach(this::logIn);
    }

    private void frame() {
        mesh.poll(Duration.ofMillis(8));
        if (hasStored) System.out.println(System.currentTimeMillis());
        hasStored = false;
        if (resting || !mesh.health().isMember() || !mesh.health().hasRoom()) return;
        logins.run(LOGINS_PER_SECOND, () -> logIn(random.nextInt(Depot.PLAYERS)));
        shipments.run(SHIPMENTS_PER_SECOND, this::ship);
    }

    private void logIn(int number) {
        mesh.claim(player, "player:" + number, Depot::new).otherwise(declaredDead -> {});
    }

    private void ship() {
        if (depots.isEmpty()) return;
        Depot depot = depots.get(random.nextInt(depots.size()));
        if (!mesh.holds(depot)) return;
        mesh.together("ship", List.of(depot), tx -> {
                    if (random.nextInt(10) > 0) depot.ship(Depot.anyKey(), tx);
                    else depot.shipAt(System.currentTimeMillis() + random.nextInt(2_000), Depot.anyKey(), tx);
                })
                .otherwise(declaredDead -> {});
    }

    private void stored() {
        hasStored = true;
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        depots.add((Depot) entity);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        depots.remove(entity);
    }
}
