package dev.meshkeep.orchestrator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Plan;
import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.Wire;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One orchestrator instance, on a thread of its own. Several may run: one leads and the others stand by, and any of
 * them answers reads and takes orders. It outlasts every failure of Kafka. Any thread may call.
 */
public final class OrchestratorService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OrchestratorService.class);
    /** The header that names who gave an order. An order that is lifted has no value to hold that. */
    static final String BY = "meshkeep.by";

    private static final Duration ORDER_TIMEOUT = Duration.ofSeconds(10);
    private static final long PAUSE_MS = 200;
    private static final long CONNECTED_NANOS = 3_000_000_000L;

    private final MeshConfig config;
    private final Wire wire;
    private final OrchestratorSettings settings;
    private final List<ContainerState> world;
    private final Identity identity;
    private final Thread thread = new Thread(this::run, "meshkeep-orchestrator");
    private final Producer<byte[], byte[]> orders;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private final AtomicBoolean rehearsed = new AtomicBoolean();
    private volatile @Nullable Session session;
    private volatile String trouble = "";

    private OrchestratorService(
            MeshConfig config, OrchestratorSettings settings, List<ContainerState> world, Identity identity) {
        this.config = config;
        wire = Wire.of(config);
        this.settings = settings;
        this.world = List.copyOf(world);
        this.identity = identity;
        orders = config.producer(
                Map.of("max.block.ms", 4_000, "request.timeout.ms", 4_000, "delivery.timeout.ms", 5_000));
    }

    /**
     * Starts, and returns at once. The mesh's topics must exist.
     *
     * @param world the authored containers; if there are none, those of the last run stay
     */
    public static OrchestratorService start(
            MeshConfig config, OrchestratorSettings settings, List<ContainerState> world, Identity identity) {
        OrchestratorService service = new OrchestratorService(config, settings, world, identity);
        service.thread.setDaemon(true);
        service.thread.start();
        return service;
    }

    /** The consumer group of a mesh's orchestrators, which is also their leader's transactional id. */
    public static String groupOf(Topics topics) {
        return topics.mesh() + "-orchestrator";
    }

    /** What keeps it from being ready: nothing, once it knows the mesh and hears from a leader, which may be itself. */
    public List<String> waitingFor() {
        if (isConnected()) return List.of();
        return List.of(trouble.isEmpty() ? "an orchestrator to lead" : "an orchestrator to lead (" + trouble + ")");
    }

    /** Whether what it knows is current. */
    public boolean isConnected() {
        Session current = session;
        return current != null && current.ready && System.nanoTime() - current.probedNanos < CONNECTED_NANOS;
    }

    /** Completes with the cause, in words for an operator, if it stops for good. */
    public CompletableFuture<RuntimeException> failure() {
        return failure.copy();
    }

    public boolean isLeading() {
        return isConnected() && read(Orchestrator::isLeading);
    }

    public String mesh() {
        return config.topics().mesh();
    }

    public String instance() {
        return identity.instance();
    }

    /** The instance that last took the lead. */
    public String leader() {
        return current().leader;
    }

    /**
     * Looks at the orchestrator while it stands still, so be quick.
     *
     * @throws UnavailableException while it is reading the assignments topic from the start
     */
    public <T> T read(Function<Orchestrator, T> question) {
        Session current = current();
        synchronized (current) {
            return question.apply(current.orchestrator);
        }
    }

    /** Says whether the incarnation is a member, and so may have a lifeline. */
    public boolean lifelineOpened(long incarnation) {
        return isConnected() && read(orchestrator -> orchestrator.lifelineOpened(incarnation));
    }

    public void lifelineCut(long incarnation) {
        Session current = session;
        if (current == null) return;
        synchronized (current) {
            current.orchestrator.lifelineCut(incarnation, System.nanoTime());
        }
        if (current.ready && !rehearsed.getAndSet(true)) rehearseDeath(current);
    }

    /** The first plan after a death runs cold code for a tenth of a second, which the wait for heartbeats can hide. */
    private void rehearseDeath(Session current) {
        Snapshot mesh;
        synchronized (current) {
            mesh = current.orchestrator.snapshot(System.nanoTime());
        }
        if (mesh.workers().size() < 2) return;
        Plan unused = new Planner(settings.planner())
                .plan(mesh.withWorkers(mesh.workers().subList(1, mesh.workers().size())));
    }

    /** The latest events, the newest first. */
    public List<MeshEvent> events() {
        Session current = current();
        synchronized (current) {
            return Stream.concat(current.timeline.newestFirst().stream(), current.silences.newestFirst())
                    .sorted(Comparator.comparingLong(MeshEvent::at).reversed())
                    .toList();
        }
    }

    /** Returns once the order is stored and this instance shows it, or throws an {@link UnavailableException}. */
    public void order(Order order, String by) {
        ProducerRecord<byte[], byte[]> record =
                Term.recordOf(config.topics(), wire, order.at(System.currentTimeMillis()));
        record.headers().add(BY, by.getBytes(UTF_8));
        try {
            long offset = orders.send(record).get().offset();
            waitUntil(current -> current.applied > offset, ORDER_TIMEOUT, "the order is stored, but not yet in effect");
        } catch (ExecutionException | KafkaException e) {
            throw new UnavailableException("Kafka did not confirm the order: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the mesh is shutting down", e);
        }
    }

    /**
     * Fences every worker, deletes every record and gives their number. The workers join again, empty. Once it has
     * begun a clear is finished, by a successor if need be, even if this call gives up waiting.
     */
    public long clear(String by, Duration timeout) {
        long id = new SecureRandom().nextLong(1, Long.MAX_VALUE);
        order(Order.clear(id, by), by);
        AtomicLong deleted = new AtomicLong();
        waitUntil(
                current -> {
                    Long count = current.orchestrator.clearedBy(id);
                    if (count != null) deleted.set(count);
                    return count != null;
                },
                timeout,
                "the clear has begun and will be finished, but is not done yet");
        return deleted.get();
    }

    private void waitUntil(Predicate<Session> condition, Duration timeout, String otherwise) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        do {
            Session current = session;
            if (current == null) continue;
            synchronized (current) {
                if (condition.test(current)) return;
            }
        } while (System.nanoTime() - deadlineNanos < 0 && pause(5));
        throw new UnavailableException(otherwise);
    }

    private Session current() {
        Session current = session;
        if (current == null || !current.ready)
            throw new UnavailableException("waiting for " + String.join(", ", waitingFor()));
        return current;
    }

    private void run() {
        String member = instance();
        do {
            try (Election election = new Election(config, member)) {
                while (closing.getCount() > 0) serve(election);
                boolean unused = Thread.interrupted();
            } catch (LaterReleaseException e) {
                failure.complete(e);
                return;
            } catch (FencedInstanceIdException e) {
                LOG.warn("Another orchestrator is also named {}; give each instance a name of its own", member);
                member = instance() + "-" + UUID.randomUUID();
            } catch (RuntimeException e) {
                complain(e);
            }
        } while (pause(PAUSE_MS));
    }

    /** Whatever fails, what was decided may not have been committed, so the next session starts from the topic. */
    private void serve(Election election) {
        Session next = null;
        try {
            next = new Session(config, wire, settings, world, identity);
            while (closing.getCount() > 0 && next.turn(election)) {
                // Until the new session is ready the last one answers, marked as not connected.
                if (next.ready) {
                    session = next;
                    trouble = "";
                }
            }
        } catch (FencedInstanceIdException | LaterReleaseException e) {
            throw e;
        } catch (RuntimeException e) {
            complain(e);
            pause(PAUSE_MS);
        } finally {
            boolean unused = Thread.interrupted();
            if (next != null) {
                next.probedNanos = System.nanoTime() - CONNECTED_NANOS;
                next.close();
            }
        }
    }

    private void complain(RuntimeException e) {
        String now = String.valueOf(e.getMessage());
        if (closing.getCount() == 0 || now.equals(trouble)) return;
        trouble = now;
        if (e instanceof KafkaException || e instanceof UnavailableException) {
            LOG.warn("The orchestrator starts over: {}", now);
        } else {
            LOG.error("The orchestrator starts over", e);
        }
    }

    /** Returns false if it is time to stop. */
    private boolean pause(long ms) {
        try {
            return !closing.await(ms, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Stops, and gives up the lead at once. */
    @Override
    public void close() {
        closing.countDown();
        orders.close(Duration.ZERO);
        try {
            thread.join(1_000);
            thread.interrupt();
            thread.join(5_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
