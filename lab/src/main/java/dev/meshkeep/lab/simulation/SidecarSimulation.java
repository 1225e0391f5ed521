package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.ALL_OR_NOTHING;
import static dev.meshkeep.lab.simulation.Guarantee.NOTHING_IS_STRANDED;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.game.GameSession;
import dev.meshkeep.sidecar.game.Outlet;
import dev.meshkeep.sidecar.protocol.ArrivalKind;
import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Convert;
import dev.meshkeep.sidecar.protocol.Converted;
import dev.meshkeep.sidecar.protocol.Recall;
import dev.meshkeep.sidecar.protocol.Together;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.testkit.TestMesh;
import dev.meshkeep.worker.SavedEntity;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * Games behind sidecars, whose commands and events cross all the time. With an even seed nothing fails, so every write must
 * count and no change may be lost. With an odd one games make mistakes and die, and no gold may be lost or doubled.
 */
public final class SidecarSimulation {
    private static final int PURSES = 8;
    private static final long GOLD = 1_000_000;

    /** What a seed gave. A crossing is an atomic save of an entity whose recall was on its way. */
    public record Result(Optional<String> violation, int crossings, int putBack) {}

    private final class Host implements Outlet {
        final RemotePlay game = new RemotePlay(random, isRough, newest);
        final Queue<Object> events = new ArrayDeque<>();
        final Set<Long> recalled = new HashSet<>();

        Host(String id) {
            GameSession session = new GameSession(RemotePlay.hello(id), this, random);
            mesh.addWorker(id, session::configure, session::attach);
            mesh.everyFrame(id, () -> frame(session));
        }

        private void frame(GameSession session) {
            session.afterPoll();
            for (int i = some(events.size()); i > 0; i--) game.handle(events.remove());
            for (int i = 0; isPlaying && i < 3; i++) game.play();
            for (int i = some(game.commands.size()); i > 0; i--) {
                Command command = game.commands.remove();
                if (command.getBody() instanceof Together save
                        && recalled.contains(save.getMembers().get(0).getEntity())) crossings++;
                session.apply(command);
            }
            session.beforePoll();
        }

        private int some(int waiting) {
            return random.nextInt(3) == 0 ? waiting : random.nextInt(waiting + 1) / 2;
        }

        @Override
        public void tell(Object event) {
            if (event instanceof Recall recall) recalled.add(recall.getEntity());
            if (event instanceof Arrived arrived && arrived.getKind() == ArrivalKind.PUT_BACK) putBack++;
            events.add(event);
        }

        @Override
        public Converted convert(Convert request) {
            throw new IllegalStateException("the game has one version");
        }

        @Override
        public void wake() {}
    }

    private final TestMesh mesh;
    private final Random random;
    private final boolean isRough;
    private final Map<String, List<ByteBuffer>> newest = new HashMap<>();
    private final Map<String, Host> hosts = new TreeMap<>();
    private boolean isPlaying;
    private int crossings;
    private int putBack;

    private SidecarSimulation(TestMesh mesh, long seed) {
        this.mesh = mesh;
        random = new Random(seed);
        isRough = seed % 2 == 1;
    }

    public static Result run(long seed) {
        try (TestMesh mesh = TestMesh.seeded(seed)
                .containers(RemotePlay.CONTAINERS.toArray(String[]::new))
                .start()) {
            SidecarSimulation simulation = new SidecarSimulation(mesh, seed);
            Optional<String> violation = Optional.empty();
            try {
                simulation.play();
                simulation.check();
            } catch (AssertionError | RuntimeException e) {
                violation = Optional.of(
                        "after %s, %s".formatted(mesh.elapsed(), e instanceof AssertionError ? e.getMessage() : e));
            }
            return new Result(violation, simulation.crossings, simulation.putBack);
        }
    }

    private void play() {
        List<String> ids = List.of("a", "b");
        ids.forEach(id -> hosts.put(id, new Host(id)));
        rest();
        for (int i = 0; i < PURSES + 2; i++) first().spawn(i < PURSES ? 0 : 1, i < PURSES ? GOLD : 0);
        RemotePlay.HEROES.forEach(first()::logIn);
        rest();
        isPlaying = true;
        for (int round = 0; round < 12; round++) {
            mesh.runFor(Duration.ofMillis(100 + random.nextInt(500)));
            String id = ids.get(random.nextInt(ids.size()));
            if (isRough && random.nextInt(6) == 0) {
                mesh.crash(id);
                hosts.put(id, new Host(id));
            } else {
                mesh.pin(RemotePlay.CONTAINERS.get(random.nextInt(RemotePlay.CONTAINERS.size())), id);
            }
        }
        isPlaying = false;
        rest();
        mesh.parked().forEach(mesh::unpark);
        rest();
        // Messages wait for whoever has logged out.
        RemotePlay.HEROES.forEach(first()::logIn);
        rest();
        hosts.values().forEach(host -> host.game.saveAll());
        rest();
    }

    private void check() {
        List<SavedEntity> stored = new ArrayList<>();
        for (String type : RemotePlay.TYPES)
            stored.addAll(mesh.stored(
                    dev.meshkeep.worker.EntityType.inWorld(type, Object::new).build()));
        long gold = stored.stream()
                .mapToLong(entity -> entity.get("gold", Codecs.LONG).orElse(0L))
                .sum();

        ALL_OR_NOTHING.require(gold == PURSES * GOLD, "the world has %d gold", gold);
        List<String> alive = hosts.values().stream()
                .flatMap(host -> host.game.keys())
                .sorted()
                .toList();
        List<String> records = stored.stream().map(SavedEntity::key).sorted().toList();
        NOTHING_IS_STRANDED.require(alive.equals(records), "the games have %s of %s", alive, records);
    }

    private RemotePlay first() {
        return requireNonNull(hosts.get("a")).game;
    }

    private void rest() {
        mesh.runFor(Duration.ofSeconds(3));
        mesh.runUntilQuiet();
    }
}
