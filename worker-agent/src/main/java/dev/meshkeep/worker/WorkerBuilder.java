package dev.meshkeep.worker;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.worker.link.Network;
import dev.meshkeep.worker.type.Timing;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sets up a {@link Worker}. Only the id is required. */
public final class WorkerBuilder {
    private static final AgentFactory CORE = ServiceLoader.load(AgentFactory.class, AgentFactory.class.getClassLoader())
            .findFirst()
            .orElseThrow(() -> new IllegalStateException(
                    "the jar lacks worker-agent's META-INF/services; keep that folder when you shade it"));

    private final Function<Duration, Network> network;
    private final Supplier<SharedCache> cache;
    private final boolean ownsCache;
    private final List<EntityType<?>> types = new ArrayList<>();
    private final List<MessageType<?>> messages = new ArrayList<>();
    private WorkerListener listener = new WorkerListener() {};
    private Timing timing = Timing.DEFAULT;
    private RemoteGame remote = RemoteGame.NONE;
    private String id = "";
    private String address = "";
    private String gameVersion = "";
    private ErrorHandler onError = ErrorHandler.DEFAULT;
    private boolean drainsOnExit;
    private double capacity = 1;
    private long maxBacklogBytes = 128L << 20;
    private Duration tickPeriod = Duration.ofSeconds(1).dividedBy(60);
    private Duration stallTimeout = Duration.ofSeconds(30);
    private Duration drainTimeout = Duration.ofSeconds(20);

    WorkerBuilder(Function<Duration, Network> network, Supplier<SharedCache> cache, boolean ownsCache) {
        this.network = network;
        this.cache = cache;
        this.ownsCache = ownsCache;
    }

    /** The slot that this process fills, such as its pod's name. A process that joins with it replaces the earlier. */
    public WorkerBuilder id(String workerId) {
        id = Limits.checkKey("worker id", workerId);
        return this;
    }

    /** Where gateways reach this worker. */
    public WorkerBuilder advertise(String hostAndPort) {
        address = Limits.checkText("address", hostAndPort);
        return this;
    }

    public WorkerBuilder types(EntityType<?>... more) {
        types.addAll(List.of(more));
        return this;
    }

    /** The messages that this build sends, and none of its types handles. */
    public WorkerBuilder messages(MessageType<?>... more) {
        messages.addAll(List.of(more));
        return this;
    }

    public WorkerBuilder listener(WorkerListener game) {
        listener = game;
        return this;
    }

    /** Replaces {@link ErrorHandler#DEFAULT}. */
    public WorkerBuilder onError(ErrorHandler handler) {
        onError = handler;
        return this;
    }

    /** Names the build, since a new one releases parked containers. By default it is a digest of the jars that hold its types. */
    public WorkerBuilder gameVersion(String version) {
        gameVersion = Limits.checkKey("game version", version);
        return this;
    }

    /** How much this worker can simulate. The default is 1. */
    public WorkerBuilder capacity(double relative) {
        if (!(relative > 0 && Double.isFinite(relative))) {
            throw new IllegalArgumentException("the capacity must be above 0, not " + relative);
        }
        capacity = relative;
        return this;
    }

    /** The time that one tick may take, against which utilization is measured. The default is 1/60 s. */
    public WorkerBuilder tickPeriod(Duration period) {
        tickPeriod = Timing.positive("tick period", period);
        return this;
    }

    /** The default of {@link EntityType.Builder#saveEvery}: 60 ms. */
    public WorkerBuilder saveEvery(Duration interval) {
        timing = timing.withSaveEvery(interval);
        return this;
    }

    /** The default of {@link EntityType.Builder#poseEvery}: 0.5 s. */
    public WorkerBuilder poseEvery(Duration interval) {
        timing = timing.withPoseEvery(interval);
        return this;
    }

    /** The default of {@link EntityType.Builder#checkEvery}: 5 s. */
    public WorkerBuilder checkEvery(Duration interval) {
        timing = timing.withCheckEvery(interval);
        return this;
    }

    /** The most that may wait to be sent during an outage. The default is 128 MiB; checkpoints stop at half. */
    public WorkerBuilder maxBacklogBytes(long bytes) {
        if (bytes < 1 << 16) throw new IllegalArgumentException("the backlog needs 64 KiB or more, not " + bytes);
        maxBacklogBytes = bytes;
        return this;
    }

    /** How long the game may go without polling before heartbeats stop. The default is 30 s. */
    public WorkerBuilder stallTimeout(Duration limit) {
        stallTimeout = Timing.positive("stall timeout", limit);
        return this;
    }

    /** How long a requested drain may take before the worker stops anyway. The default is 20 s. */
    public WorkerBuilder drainTimeout(Duration limit) {
        drainTimeout = Timing.positive("drain timeout", limit);
        return this;
    }

    /** On SIGTERM or Ctrl-C, {@linkplain Worker#requestDrain drains} and keeps the JVM alive until the worker is closed. */
    public WorkerBuilder drainOnExit() {
        drainsOnExit = true;
        return this;
    }

    /** For the sidecar. */
    public WorkerBuilder remote(RemoteGame game) {
        remote = game;
        return this;
    }

    /**
     * Joins the mesh, and returns once it is admitted. Callbacks begin with the first poll.
     *
     * @throws MeshException with the cause, if that takes longer than the limit or cannot succeed, as when a change of a
     *     type cannot read what the mesh holds
     */
    public Worker join(Duration limit) {
        AgentFactory.Started agent = agent();
        agent.awaitAdmission(limit);
        return agent;
    }

    /** Begins to join, and returns at once. The worker is admitted during a later poll. */
    public Worker start() {
        return agent();
    }

    private AgentFactory.Started agent() {
        if (id.isEmpty()) throw new IllegalStateException("the worker needs an id; call id(...) first");
        TypeRegistry registry = new TypeRegistry(
                types.stream().distinct().map(EntityType::definition).toList(),
                messages.stream().map(MessageType::definition).toList());
        Stream<?> gameObjects = Stream.concat(
                Stream.of(listener),
                registry.all().stream().map(TypeDefinition::factory).filter(Objects::nonNull));
        long schemas =
                registry.schemas().stream().mapToLong(StateSchema::fingerprint).sum();
        String build = gameVersion.isEmpty() ? BuildId.of(gameObjects) + Topics.hex(schemas) : gameVersion;
        AgentSettings settings = new AgentSettings(
                id,
                address,
                build,
                onError,
                capacity,
                registry,
                timing,
                maxBacklogBytes,
                tickPeriod,
                drainTimeout,
                cache,
                ownsCache,
                remote);
        AgentFactory.Started agent = CORE.start(settings, network.apply(stallTimeout), listener);
        if (drainsOnExit) ExitHook.install(agent);
        return agent;
    }
}
