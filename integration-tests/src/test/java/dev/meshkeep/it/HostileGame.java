package dev.meshkeep.it;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A game server as a process. Its arguments are the client's settings, its id and its part: see {@link HostileGameTest}. */
public final class HostileGame implements WorkerListener {
    static final int RIDERS = 200;

    static final class Load {
        byte[] bytes = {};
    }

    private static final EntityType<Load> LOAD = EntityType.<Load>inWorld("load", Load::new)
            .carrier()
            .field("bytes", Codecs.LARGE_BYTES, load -> load.bytes, (load, bytes) -> load.bytes = bytes)
            .build();
    private static final int POISON_BYTES = 13;

    private final Worker mesh;
    private final String part;
    private int arrived;
    private boolean poisoned;

    private HostileGame(Worker mesh, String part) {
        this.mesh = mesh;
        this.part = part;
    }

    public static void main(String[] arguments) {
        try (Worker mesh = Worker.builder(Path.of(arguments[0]))
                .id(arguments[1])
                .types(LOAD)
                .onError((where, thrown) -> {
                    throw new IllegalStateException(where, thrown);
                })
                .join(Rig.PATIENCE)) {
            HostileGame game = new HostileGame(mesh, arguments[2]);
            mesh.listen(game);
            System.out.println("joined");
            while (mesh.isRunning()) {
                mesh.poll(Duration.ofMillis(5));
                if (game.poisoned) throw new StackOverflowError("in the tick");
                LockSupport.parkNanos(5_000_000);
            }
        }
    }

    @Override
    public void onContainerReady(Container container) {
        System.out.println("ready " + container.id());
        if (part.equals("ship") && container.id().equals("west"))
            board(mesh.spawn(LOAD, new Load(), Place.in(container)), 0);
        if (part.equals("poisoner")) {
            Load load = new Load();
            if (container.id().equals("west")) load.bytes = new byte[POISON_BYTES];
            mesh.saveNow(mesh.spawn(LOAD, load, Place.in(container)), "").then(saved -> System.out.println("saved"));
        }
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        poisoned |= ((Load) entity).bytes.length == POISON_BYTES;
        if (poisoned && part.equals("halts")) Runtime.getRuntime().halt(1);
        if (((Load) entity).bytes.length > 0 && ((Load) entity).bytes[0] == 1 && ++arrived == RIDERS)
            System.out.println("all arrived");
    }

    /** Every rider has changed since its last save when the ship sails. */
    private void board(Load ship, int aboard) {
        if (aboard == RIDERS) {
            mesh.ridersOf(ship).forEach(rider -> ((Load) rider).bytes[0] = 1);
            mesh.move(ship, Place.in("east"));
            return;
        }
        for (int i = 0; i < 20; i++) {
            Load rider = new Load();
            rider.bytes = new byte[1_000_000];
            mesh.spawn(LOAD, rider, Place.aboard(ship));
        }
        mesh.flush().then(saved -> board(ship, aboard + 20));
    }
}
