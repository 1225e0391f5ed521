package dev.meshkeep.lab.simulation;

import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkCoord;
import dev.meshkeep.space.ChunkGrid;
import dev.meshkeep.testkit.internal.AuthoredContainers;
import dev.meshkeep.testkit.internal.MemoryMesh;
import dev.meshkeep.testkit.internal.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the parts of one simulation share. */
final class World {
    static final List<String> CONTAINERS = List.of("c0", "c1", "c2", "c3");
    static final List<String> WORKER_IDS = List.of("w0", "w1", "w2");
    static final int BANKS = 3;
    static final ChunkGrid GRID = ChunkGrid.planar("wilds", 64);
    static final List<Area> CHUNKS = List.of(GRID.chunk(new ChunkCoord(0, 0, 0)), GRID.chunk(new ChunkCoord(5, 0, 0)));

    /** Shortly before the end of its range, as a monotonic clock may be. */
    final Timeline timeline = new Timeline(Long.MAX_VALUE - 7_000_000_000L);

    final SplittableRandom random;
    final NetworkDelays delays;
    final Map<HardCase, Integer> met = new EnumMap<>(HardCase.class);
    final LifelineChecks lifelines = new LifelineChecks(this);
    final StoreChecks store;
    final MemoryMesh mesh;
    final List<Server> servers = new ArrayList<>();

    /** The keys of every ship so far, as a game's own database might know them. */
    final List<String> ships = new ArrayList<>();

    final long maxBacklogBytes;
    boolean playing = true;

    /** Whether the game's code throws now and then. */
    final boolean buggy;

    final boolean deploys;
    final boolean downgrades;
    /** Whether entities send each other messages. */
    final boolean messages;

    final Build firstBuild;
    final Build secondBuild;

    /** What a process that starts now runs. */
    Build deployed;

    /** The id of the crate that kills whichever process restores it; 0 while there is to be one, and -1 if not. */
    long poison;

    /** How many of the next calls of a bank's factory throw. */
    int bankBugs;

    private final @Nullable Consumer<String> trace;
    private final int ballastBytes;
    private int lastId = 1_000;

    /** In these runs an operator's gifts are bulk edits. */
    final boolean bulkEdits;

    World(long seed, @Nullable Consumer<String> trace) {
        this.trace = trace;
        random = new SplittableRandom(seed);
        delays = new NetworkDelays(random.split());
        int flavour = random.nextInt(16);
        ballastBytes = flavour == 0 ? 540_000 : flavour < 3 ? 20_000 : 0;
        maxBacklogBytes = flavour == 0 ? 64 << 20 : 64 << 10;
        buggy = random.nextInt(3) == 0;
        deploys = random.nextInt(3) == 0;
        downgrades = random.nextBoolean();
        messages = hasMessages(seed);
        bulkEdits = Math.floorMod(seed, 300) / 50 == 2;
        firstBuild = Build.first(this);
        secondBuild = Build.second(this);
        deployed = firstBuild;
        poison = !deploys && random.nextInt(8) == 0 ? 0 : -1;
        int partitions = flavour == 0 ? 1 : random.nextInt(2, 5);
        OrchestratorSettings settings = OrchestratorSettings.of(partitions, Limits.DEFAULT_MAX_STATE_BYTES)
                .withWorkerTimeout(Duration.ofSeconds(random.nextInt(1, 3)))
                .withIdleTimeout(Duration.ofSeconds(1));
        store = new StoreChecks(this, partitions);
        mesh = new MemoryMesh(
                timeline,
                1_900_000_000_000L,
                random.split(),
                delays,
                settings,
                AuthoredContainers.row(CONTAINERS.toArray(String[]::new)),
                store);
        mesh.startOrchestrator();
    }

    /** Every third hundred. */
    static boolean hasMessages(long seed) {
        return Math.floorMod(seed, 300) >= 200;
    }

    void trace(Object... parts) {
        if (trace == null) return;
        String line = Stream.of(parts).map(String::valueOf).collect(Collectors.joining(" "));
        trace.accept(String.format(Locale.ROOT, "%.3f %s", timeline.elapsedNanos() / 1e9, line.replace("\\u0000", "")));
    }

    void meet(HardCase hard) {
        met.merge(hard, 1, Integer::sum);
    }

    int newId() {
        return ++lastId;
    }

    Thing newThing() {
        Thing thing = new Thing();
        thing.id = newId();
        if (random.nextInt(5) == 0) thing.ballastBytes = ballastBytes;
        return thing;
    }

    /** Whether a bug strikes this time. */
    boolean hasBug(int oneIn) {
        return buggy && playing && random.nextInt(oneIn) == 0;
    }

    Thing newBank() {
        if (bankBugs > 0) Bug.strike(bankBugs--);
        return newThing();
    }

    /** A message without a sender or items. */
    Post newPost() {
        return new Post(
                newId(), 0, List.of(), 0, random.nextInt(8) == 0 ? Post.Deed.REFUSE : Post.Deed.KEEP, List.of(), "");
    }

    /** A key that is loaded on demand, a player's, or any that has ever had a record. */
    String anyRecipient() {
        int kind = random.nextInt(4);
        if (kind == 0 || store.all().isEmpty()) return "bank:" + random.nextInt(BANKS);
        if (kind == 1) return "player:" + random.nextInt(3);
        String key = any(List.copyOf(store.all().keySet()));
        return key.startsWith("seed:") ? "nobody" : key;
    }

    Thing blankThing() {
        if (hasBug(100)) Bug.strike(lastId);
        Thing thing = new Thing();
        if (hasBug(100)) thing.setterBugs = 1;
        return thing;
    }

    /** Starts a process for each worker id that has none, as a supervisor would. */
    void supervise() {
        for (String id : WORKER_IDS) {
            if (living().stream().noneMatch(server -> server.worker.id().equals(id))) launch(id);
        }
    }

    void launch(String id) {
        servers.add(new Server(this, id));
    }

    /** Whether an incarnation runs the first build, which cannot read what the second saves in its own form. */
    boolean isOld(long incarnation) {
        return deploys
                && servers.stream()
                        .anyMatch(server -> server.host.incarnation() == incarnation && server.build.version() == 1);
    }

    <T> T any(List<T> of) {
        return of.get(random.nextInt(of.size()));
    }

    List<Server> living() {
        return servers.stream().filter(Server::isAlive).toList();
    }
}
