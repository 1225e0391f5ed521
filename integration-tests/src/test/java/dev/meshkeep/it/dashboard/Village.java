package dev.meshkeep.it.dashboard;

import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Portal;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A game with one of everything that the dashboard shows. Its containers are a square of c0, c1 and so on. */
public final class Village implements WorkerListener, AutoCloseable {
    /** Used as a name, a key and a reason. */
    static final String MARKUP = "<img src=x onerror=alert(1)>";

    /** Too large for a JavaScript number. */
    static final long SERIAL = 9_007_199_254_740_993L;

    static final class Chest {
        String label = "";
        int gold = 100;
        long serial = SERIAL;
    }

    private static final EntityType<Chest> CHEST = EntityType.inWorld("chest", Chest::new)
            .carrier()
            .displayName(chest -> chest.label)
            .field("label", Codecs.STRING, chest -> chest.label, (chest, label) -> chest.label = label)
            .field("gold", Codecs.INT, chest -> chest.gold, (chest, gold) -> chest.gold = gold)
            .field("serial", Codecs.LONG, chest -> chest.serial, (chest, serial) -> chest.serial = serial)
            .build();

    private final Worker mesh;
    private final Thread thread = new Thread(this::run, "village");
    private Portal portal;
    private volatile boolean stopped;

    private Village(MeshConfig config, String id) {
        mesh = Worker.builder(config).id(id).types(CHEST).listener(this).start();
    }

    /** On a thread of its own. */
    static Village start(MeshConfig config, String id) {
        Village village = new Village(config, id);
        village.thread.start();
        return village;
    }

    public static void main(String[] arguments) {
        new Village(MeshConfig.load(Path.of(arguments[0])), arguments[1]).run();
    }

    static String world(int side) {
        return IntStream.range(0, side * side)
                .mapToObj(
                        i -> "- {id: c%d, center: [%d, 0, %d], size: 64}\n".formatted(i, i % side * 64, i / side * 64))
                .collect(Collectors.joining("", "containers:\n", ""));
    }

    private void run() {
        try (mesh) {
            for (Frames frames = new Frames(); mesh.isRunning() && !stopped; frames.awaitNext()) {
                mesh.poll(Duration.ofMillis(8));
                mesh.reportTick(
                        Duration.ofNanos(Math.min(150_000L * mesh.containers().size(), 8_000_000)));
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        thread.join();
    }

    @Override
    public void onContainerReady(Container container) {
        container.reportCost(1 + Math.floorMod(container.id().hashCode() * 7, 5));
        switch (container.id()) {
            case "c0" ->
                claim("ship", container).then(ship -> {
                    mesh.joinGroup(ship, 7);
                    if (mesh.ridersOf(ship).isEmpty()) mesh.claim(CHEST, "cargo", Chest::new, Place.aboard(ship));
                });
            case "c1" -> {
                claim(MARKUP, container);
                portal = mesh.linkPortal(MARKUP, List.of("c1", "c2"));
                portal.describe("opening", MARKUP);
            }
            case "c3" -> claim("chest:ada", container);
            case "c4" -> claim("chest:bob", container);
            default -> {}
        }
    }

    @Override
    public void onHealth(Health health) {
        mesh.container("c1").ifPresent(container -> mesh.hold(container, Duration.ofMinutes(2), MARKUP));
    }

    @Override
    public void onContainerLost(Container container) {
        if (container.id().equals("c1") && portal != null) portal.close();
    }

    private Pending<Chest> claim(String key, Container container) {
        Chest fresh = new Chest();
        fresh.label = key.equals(MARKUP) ? MARKUP : "Old oak";
        return mesh.claim(CHEST, key, () -> fresh, Place.in(container));
    }
}
