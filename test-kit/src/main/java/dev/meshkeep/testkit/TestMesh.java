package dev.meshkeep.testkit;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.testkit.internal.AuthoredContainers;
import dev.meshkeep.testkit.internal.Conditions;
import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.testkit.internal.MemoryMesh;
import dev.meshkeep.testkit.internal.MemoryTool;
import dev.meshkeep.testkit.internal.Timeline;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.ErrorHandler;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.WorkerListener;
import dev.meshkeep.worker.internal.saving.Captures;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A whole mesh for a game's unit test: the real rule, planner and agent, in virtual time, with no Kafka and no threads.
 * The same seed and calls give the same run.
 *
 * <pre>{@code
 * try (TestMesh mesh = TestMesh.seeded(42).types(CRATE).containers("harbour").start()) {
 *     Game a = mesh.addWorker("a", Game::new);
 *     mesh.runUntilQuiet();
 *     a.dropCrate("harbour");
 *     mesh.runUntilQuiet();
 *     Game b = mesh.addWorker("b", Game::new);
 *     mesh.crash("a");
 *     mesh.runUntilQuiet();
 *     assertThat(b.crates()).hasSize(1);
 * }
 * }</pre>
 *
 * <p>Time passes only inside this class's calls. Each running worker is then polled 60 times a second, as in
 * production: what a callback throws is logged and listed in {@link #errors}. An {@link AssertionError} from a callback, and
 * anything from a tick, leaves through the call; the worker runs on. A wait that takes over two virtual minutes throws an {@link AssertionError}.
 */
public final class TestMesh implements AutoCloseable {
    private static final long FRAME_NANOS = 1_000_000_000 / 60;
    private static final Duration POLL_BUDGET = Duration.ofMillis(2);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long ORIGIN_MS = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    private final List<EntityType<?>> types;
    private final List<MessageType<?>> messages;
    private final MemoryMesh mesh;
    private @Nullable MemoryTool tool;
    private final Timeline timeline = new Timeline(0);
    private final Quiescence quiescence = new Quiescence(timeline);
    private final Map<String, TestWorker> testWorkers = new LinkedHashMap<>();
    private final List<Throwable> errors = new ArrayList<>();
    private final SharedCache cache = SharedCache.open(Map.of("cache.mode", "memory"));

    private TestMesh(Builder builder) {
        types = List.copyOf(builder.types);
        messages = List.copyOf(builder.messages);
        SplittableRandom random = new SplittableRandom(builder.seed);
        Conditions lan = () -> random.nextLong(200_000, 3_000_000);
        OrchestratorSettings settings = OrchestratorSettings.of(builder.partitions, Limits.DEFAULT_MAX_STATE_BYTES);
        mesh = new MemoryMesh(timeline, ORIGIN_MS, random.split(), lan, settings, builder.world, quiescence);
        mesh.startOrchestrator();
    }

    public static Builder seeded(long seed) {
        return new Builder(seed);
    }

    /** Starts a worker with the mesh's types, and runs until it is admitted. It replaces any with that id. */
    public <G extends WorkerListener> G addWorker(String id, Function<Worker, G> game) {
        return addWorker(
                id,
                worker -> worker.types(types.toArray(EntityType[]::new)).messages(messages.toArray(MessageType[]::new)),
                game);
    }

    /**
     * The same with settings and types of its own, as for another build of the game.
     *
     * @throws MeshException if the build is refused, since it cannot read what the mesh holds
     */
    public <G extends WorkerListener> G addWorker(
            String id, UnaryOperator<WorkerBuilder> setUp, Function<Worker, G> game) {
        Host host = mesh.newHost();
        Worker worker = setUp.apply(Worker.builder(host, cache).id(id).onError(this::onError))
                .start();
        G made = game.apply(worker);
        worker.listen(made);
        TestWorker testWorker = new TestWorker(host, worker);
        timeline.every(FRAME_NANOS, () -> testWorker.frame(POLL_BUDGET));
        TestWorker replaced = testWorkers.put(id, testWorker);
        try {
            runUntil("the admission of " + id, () -> worker.health().isMember());
        } catch (MeshException refused) {
            testWorkers.compute(id, (unused, own) -> replaced);
            throw refused;
        }
        return made;
    }

    /** The latest worker with this id. */
    public Worker worker(String id) {
        return testWorker(id).worker;
    }

    /** What the games' callbacks have thrown so far. */
    public List<Throwable> errors() {
        return List.copyOf(errors);
    }

    /** Runs a game's tick after each poll of its worker. */
    public void everyFrame(String id, Runnable tick) {
        testWorker(id).tick = tick;
    }

    // Time

    /** The virtual time since the start. */
    public Duration elapsed() {
        return Duration.ofNanos(timeline.elapsedNanos());
    }

    /** The time by which timers go. It starts at 2030-01-01T00:00:00Z. */
    public Instant now() {
        return Instant.ofEpochMilli(mesh.broker().wallMs());
    }

    /** Puts {@link #now} forward without running the frames in between, and then runs until the mesh is quiet. */
    public void skip(Duration time) {
        if (time.isNegative()) throw new IllegalArgumentException("time cannot go back by " + time.negated());
        mesh.broker().skip(time.toMillis());
        runFor(Duration.ofSeconds(1));
        runUntilQuiet();
    }

    /** Runs one event, such as a poll or the arrival of one message. For crashing a worker at each step in turn. */
    public void step() {
        timeline.step(Long.MAX_VALUE);
    }

    public void runFor(Duration time) {
        timeline.runFor(time.toNanos());
    }

    public void runUntil(BooleanSupplier condition) {
        runUntil("the condition", condition);
    }

    /** Runs until there is a result, and returns or throws it. */
    public <T> T await(Pending<T> pending) {
        runUntil("the result", pending::isDone);
        return pending.result();
    }

    /**
     * Runs until crashed and paused workers are declared dead, every container is ready, no entity is on its way and
     * every change that was marked before the call is saved. A game may go on saving meanwhile.
     */
    public void runUntilQuiet() {
        quiescence.disturb();
        long endNanos = timeline.elapsedNanos() + PATIENCE.toNanos();
        while (true) {
            Optional<String> unrest = quiescence.unrest(mesh.broker(), testWorkers.values());
            if (unrest.isEmpty()) return;
            if (timeline.elapsedNanos() > endNanos)
                throw new AssertionError("the mesh never came to rest: " + unrest.get());
            timeline.runFor(6 * FRAME_NANOS);
        }
    }

    // Faults

    /** Kills a worker. Any part of what it had sent may still land. */
    public void crash(String id) {
        testWorker(id).host.crash();
    }

    /** Stops a worker's whole process, as a long garbage collection does. */
    public void pause(String id) {
        testWorker(id).host.setPaused(true);
    }

    /** Takes a worker's network away. Its game runs on. */
    public void cutOff(String id) {
        testWorker(id).host.setCutOff(true);
    }

    /** Ends a pause or a cut. */
    public void resume(String id) {
        testWorker(id).host.setPaused(false);
        testWorker(id).host.setCutOff(false);
    }

    /** Stops the store and the orchestrator. Workers go on writing to the log. */
    public void pauseService() {
        mesh.storeService().setPaused(true);
        mesh.leader().setPaused(true);
    }

    /** Stops the store alone: leases still move, and no request gets a verdict. */
    public void pauseStore() {
        mesh.storeService().setPaused(true);
    }

    /** Takes the broker away from everyone. */
    public void stopBroker() {
        mesh.broker().setUp(false);
    }

    /** Brings the broker back, and lets the service go on. */
    public void resumeService() {
        mesh.broker().setUp(true);
        mesh.storeService().setPaused(false);
        mesh.leader().setPaused(false);
    }

    /** Kills the store and the orchestrator, and starts them again. */
    public void restartService() {
        mesh.storeService().crash();
        mesh.leader().crash();
        mesh.startOrchestrator();
    }

    // The planner and the store

    /** Has a container moved to a worker and kept there. */
    public void pin(String container, String id) {
        mesh.broker().order(Order.pin(container, id));
    }

    /** Pins a container to a worker, and runs until it is ready there. */
    public Container assign(String container, String id) {
        Worker worker = worker(id);
        pin(container, id);
        runUntil(
                "the move of %s to %s".formatted(container, id),
                () -> worker.container(container).filter(Container::isReady).isPresent());
        return worker.container(container).orElseThrow();
    }

    /** Leaves a pinned container to the planner again. */
    public void unpin(String container) {
        mesh.broker().order(Order.pin(container, null));
    }

    /** The containers that get no owner, because each has ended two workers. */
    public List<String> parked() {
        return mesh.broker().assigned(Parked.class).map(Parked::getContainer).toList();
    }

    /** Has a parked container dealt again. */
    public void unpark(String container) {
        mesh.broker().order(Order.unpark(container));
    }

    /** The id of the worker that has a container's lease. */
    public Optional<String> ownerOf(String container) {
        return Optional.ofNullable(mesh.broker().lease(container))
                .map(Lease::getWorker)
                .filter(id -> !id.isEmpty());
    }

    /** Sends messages from outside the game, and looks at those that are stored. Time passes in its calls. */
    public Backend backend() {
        if (tool == null) tool = new MemoryTool(mesh);
        MemoryTool sender = tool;
        return new Backend(
                new Backend.Runner() {
                    @Override
                    public <T> T run(Procedure<T> procedure) {
                        CompletableFuture<T> result = new CompletableFuture<>();
                        Backend.start(sender, procedure, result);
                        runUntil("the store's answer", result::isDone);
                        return Backend.resultOf(result);
                    }
                },
                mesh.broker().partitions());
    }

    /** What a crash of every worker would leave of a key now. */
    public Optional<SavedEntity> stored(String key) {
        return Optional.ofNullable(mesh.storeService().record(key))
                .map(record ->
                        Captures.view(key, record.getEntity(), mesh.broker().catalog()));
    }

    Entity record(String key) {
        return requireNonNull(mesh.storeService().record(key), key).getEntity();
    }

    /** Every record of a type, in the order of their keys. */
    public List<SavedEntity> stored(EntityType<?> type) {
        return mesh.storeService().records().entrySet().stream()
                .filter(entry -> entry.getValue().getEntity().getTypeName().equals(type.name()))
                .map(entry -> Captures.view(
                        entry.getKey(),
                        entry.getValue().getEntity(),
                        mesh.broker().catalog()))
                .toList();
    }

    @Override
    public void close() {
        cache.close();
    }

    private void onError(String where, Throwable thrown) {
        if (thrown instanceof AssertionError failed) throw failed;
        if (where.equals(ErrorHandler.JOINING) && thrown instanceof MeshException refused) throw refused;
        errors.add(thrown);
        ErrorHandler.DEFAULT.handle(where, thrown);
    }

    private TestWorker testWorker(String id) {
        TestWorker testWorker = testWorkers.get(id);
        if (testWorker == null)
            throw new IllegalArgumentException("there is no worker %s, only %s".formatted(id, testWorkers.keySet()));
        return testWorker;
    }

    private void runUntil(String what, BooleanSupplier condition) {
        long endNanos = timeline.elapsedNanos() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (!timeline.step(endNanos)) throw new AssertionError("waited two virtual minutes for " + what);
        }
    }

    /** Sets up a {@link TestMesh}. Without containers, it has only those that workers ask for. */
    public static final class Builder {
        private final long seed;
        private final List<EntityType<?>> types = new ArrayList<>();
        private final List<MessageType<?>> messages = new ArrayList<>();
        private List<ContainerState> world = List.of();
        private int partitions = 4;

        private Builder(long seed) {
            this.seed = seed;
        }

        public Builder types(EntityType<?>... more) {
            types.addAll(List.of(more));
            return this;
        }

        /** The messages that workers send, and none of the types handles. */
        public Builder messages(MessageType<?>... more) {
            messages.addAll(List.of(more));
            return this;
        }

        /** A world of 64 m cubes that stand in a row. */
        public Builder containers(String... ids) {
            world = AuthoredContainers.row(ids);
            return this;
        }

        /** The game's own world file. */
        public Builder world(Path worldFile) {
            world = AuthoredContainers.read(worldFile);
            return this;
        }

        /** From 1 to 64; the default is 4. */
        public Builder partitions(int count) {
            if (count < 1 || count > 64)
                throw new IllegalArgumentException("a test mesh has 1 to 64 partitions, not " + count);
            partitions = count;
            return this;
        }

        public TestMesh start() {
            return new TestMesh(this);
        }
    }
}
