package dev.meshkeep.worker.internal;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.AgentFactory;
import dev.meshkeep.worker.AgentSettings;
import dev.meshkeep.worker.Cohesion;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityKey;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.Hold;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Portal;
import dev.meshkeep.worker.Question;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.Watch;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerCache;
import dev.meshkeep.worker.WorkerListener;
import dev.meshkeep.worker.WorkerStats;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.game.Budget;
import dev.meshkeep.worker.internal.game.PolledCache;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.game.Submissions;
import dev.meshkeep.worker.internal.ownership.KeyRequest;
import dev.meshkeep.worker.internal.placing.Groups;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.link.Network;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a game's calls, and passes them to the current incarnation. */
public final class Agent implements AgentFactory.Started {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration MAX_BUDGET = Duration.ofHours(1);

    private final AgentContext context;
    private final Membership membership;
    private final Access access;
    private final HealthMonitor monitor;
    private final Submissions submissions;
    private volatile boolean drainRequested;
    private volatile boolean running = true;
    private @Nullable PolledCache cache;
    private @Nullable Throwable failure;
    private @Nullable List<String> unsavedAtShutdown;
    private volatile boolean closed;
    private volatile long busyUntilNanos;

    /** Found by the builder, which this package depends on and which so cannot name it. */
    public static final class Factory implements AgentFactory {
        @Override
        public Started start(AgentSettings settings, Network network, WorkerListener listener) {
            return new Agent(settings, network, listener);
        }
    }

    private Agent(AgentSettings settings, Network network, WorkerListener listener) {
        context = AgentContext.of(settings, network, listener);
        membership = new Membership(context);
        access = new Access(context, membership);
        monitor = new HealthMonitor(context);
        submissions = new Submissions(context.callbacks());
        busyUntilNanos = network.nanoTime();
        settings.game().attach(new RemoteAccess(access));
    }

    @Override
    public void awaitAdmission(Duration limit) {
        membership.awaitAdmission(limit);
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public long busyUntilNanos() {
        return busyUntilNanos;
    }

    @Override
    public void poll(Duration budget) {
        outsidePoll("poll");
        long nowNanos = context.network().nanoTime();
        context.guard().setPolling(true);
        failure = null;
        busyUntilNanos = nowNanos;
        try {
            if (drainRequested) membership.drain(nowNanos);
            context.callbacks().collect(nowNanos);
            long budgetNanos = (budget.compareTo(MAX_BUDGET) > 0 ? MAX_BUDGET : budget).toNanos();
            submissions.post(new Budget(context.network(), nowNanos + budgetNanos));
            membership.poll(nowNanos, new Budget(context.network(), nowNanos + budgetNanos));
            monitor.tellIfDue(membership.current(), nowNanos);
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            context.guard().setPolling(false);
            running = !membership.isStopped();
        }
    }

    @Override
    public Executor executor() {
        return submissions;
    }

    @Override
    public <T> CompletableFuture<T> submit(Function<Worker, Pending<T>> call) {
        return submissions.submit(() -> call.apply(this));
    }

    @Override
    public void listen(WorkerListener listener) {
        context.announcer().listen(listener);
    }

    @Override
    public void reportTick(Duration tickTime) {
        context.guard().checkThread();
        context.hints().addTick(tickTime);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void requestDrain() {
        drainRequested = true;
    }

    @Override
    public String id() {
        return context.settings().id();
    }

    @Override
    public Health health() {
        return HealthMonitor.healthOf(access.ifMember());
    }

    @Override
    public WorkerStats stats() {
        return monitor.stats();
    }

    @Override
    public List<String> shutdown(Duration patience) {
        outsidePoll("shutdown");
        if (unsavedAtShutdown != null) return unsavedAtShutdown;
        // A test mesh closes a worker that has stopped running, even while it waits here.
        unsavedAtShutdown = List.of();
        busyUntilNanos = context.network().nanoTime() + patience.toNanos();
        running = false;
        context.guard().setPolling(true);
        submissions.close();
        context.guard().setPolling(false);
        List<String> unsaved = membership.shutdown(patience, failure);
        unsavedAtShutdown = unsaved;
        if (cache != null && context.settings().ownsCache()) cache.shared().close();
        closed = true;
        context.callbacks().interruptAwaited();
        context.callbacks().run();
        return unsaved;
    }

    @Override
    public void abort(Throwable cause) {
        failure = cause;
        close();
    }

    @Override
    public void close() {
        if (unsavedAtShutdown != null) return;
        List<String> unsaved = shutdown(Duration.ofSeconds(10));
        if (!unsaved.isEmpty()) {
            LOG.error(
                    "{} closed with {} entities whose last write is unconfirmed, among them {}",
                    id(),
                    unsaved.size(),
                    unsaved.subList(0, Math.min(20, unsaved.size())));
        }
    }

    @Override
    public <T> T spawn(EntityType<T> type, T entity, Place place) {
        Incarnation current = access.writer();
        HeldEntity created = current.placement.create(type, entity, place);
        current.placement.spawn(created);

        current.outbox.sendIfLarge();
        return entity;
    }

    @Override
    public void dirty(Object entity) {
        mark(entity, false);
    }

    @Override
    public void dirtyPose(Object entity) {
        mark(entity, true);
    }

    private void mark(Object entity, boolean poseOnly) {
        HeldEntity tracked = access.roster().of(entity);
        if (tracked == null && (context.announcer().isLeaving(entity) || access.lostInRace(entity) != null)) return;
        HeldEntity held = tracked == null ? access.roster().require(entity) : tracked;
        Objects.requireNonNull(membership.current()).checkpoints.mark(held, poseOnly);
    }

    @Override
    public Pending<Saved> saveNow(Object entity, String reason) {
        return access.write(
                "save",
                entity,
                (current, held) -> current.saves.writeNow(stored(held), Limits.checkText("reason", reason)));
    }

    @Override
    public Pending<Saved> flush() {
        return access.writer().checkpoints.flush();
    }

    @Override
    public Pending<Saved> saveAll() {
        Incarnation current = access.writer();
        current.roster.all().forEach(current.checkpoints::mark);
        return flush();
    }

    @Override
    public Pending<Saved> saveAll(Container container) {
        Incarnation current = access.writer();
        current.roster
                .in(Places.container(container.id()))
                .forEach(root -> current.roster.tree(root).forEach(current.checkpoints::mark));
        return flush();
    }

    @Override
    public Pending<Saved> together(String id, Collection<?> members, Consumer<Together> mutation) {
        Optional<Pending<Saved>> refusal = access.refusal(id, members);
        if (refusal.isPresent()) return refusal.get();
        Incarnation current = access.writer();
        current.atomicWrites.run(Limits.checkKey("atomic save's id", id), members, mutation);
        return current.promises.confirm(id);
    }

    @Override
    public void move(Object entity, Place place) {
        if (access.lostInRace(entity) != null) return;
        Incarnation current = access.member();
        current.placement.move(current.roster.require(entity), place);
    }

    @Override
    public Pending<Saved> destroy(Object entity) {
        return access.write("delete", entity, (current, held) -> current.removals.destroy(held, null));
    }

    @Override
    public Pending<Saved> release(Object entity) {
        return access.write("release", entity, (current, held) -> current.removals.release(stored(held)));
    }

    @Override
    public Pending<Saved> stow(Object entity) {
        return access.write("stowing", entity, (current, held) -> current.removals.stow(stored(held)));
    }

    @Override
    public Pending<Saved> forget(Object entity) {
        return access.write("delete", entity, (current, held) -> current.removals.forget(stored(held)));
    }

    @Override
    public <T> Pending<T> claim(EntityType<T> type, String key, Supplier<? extends T> ifNew, Place placeIfNew) {
        return access.claim(key, KeyRequest.claim(type.definition(), ifNew, placeIfNew));
    }

    @Override
    public <T> Pending<T> claimOnto(EntityType<T> type, String key, T pawn, boolean keepPose) {
        HeldEntity spawned = access.roster().of(pawn);
        if (spawned != null && spawned.definition.isCarrier() && !spawned.key.equals(key)) {
            throw new IllegalArgumentException(
                    spawned.key + " is a carrier, and its cargo is stored under that key; claim before you spawn it");
        }
        return access.claim(key, KeyRequest.onto(type.definition(), pawn, spawned, keepPose));
    }

    @Override
    public <T> Pending<T> unstow(EntityType<T> type, String key, Place place) {
        return access.claim(key, KeyRequest.unstow(type.definition(), place));
    }

    @Override
    public <T> Pending<T> bind(EntityType<T> type, long sceneId, T object, Container container) {
        KeyRequest request = KeyRequest.scene(
                type.definition(), sceneId, object, access.roster().of(object), Place.in(container));
        Promise<T> bound = access.claim("scene:" + sceneId, request);
        bound.whenSettled(((LeasedContainer) container).delayReady());
        return bound;
    }

    @Override
    @SuppressWarnings("unchecked") // Each entity is of the type that came with its key.
    public <T> Pending<List<T>> claimAll(List<? extends EntityKey<? extends T>> keys) {
        if (keys.size() > Limits.MAX_TRANSACTION_MEMBERS) {
            throw new IllegalArgumentException(
                    "%d keys are over the limit of %d".formatted(keys.size(), Limits.MAX_TRANSACTION_MEMBERS));
        }
        SortedMap<String, KeyRequest> requests = new TreeMap<>();
        for (EntityKey<?> key : keys)
            requests.put(
                    key.key(),
                    KeyRequest.joint(
                            context.settings().registry().require(key.type().definition())));
        List<String> asked = keys.stream().map(EntityKey::key).toList();
        return (Pending<List<T>>) (Pending<?>) access.ask(current -> current.jointClaims.claim(asked, requests));
    }

    @Override
    public Pending<ReservedKey> reserve(String key) {
        return access.ask(current -> current.reservations.reserve(Limits.checkKey("key", key)));
    }

    @Override
    public <M> Pending<Saved> send(String to, MessageType<M> type, M body) {
        Incarnation current = access.writer();
        current.sends.write(current.sends.compose(null, to, type.definition(), body), null);
        return current.promises.confirm("the " + type + " to " + to);
    }

    @Override
    @SuppressWarnings("unchecked") // The answer is read with the question's codec.
    public <M, A> Pending<A> ask(String to, Question<M, A> question, M body) {
        return (Pending<A>) access.ask(current -> current.asks.ask(to, question.definition(), body));
    }

    @Override
    public Pending<Optional<Holder>> locate(String key) {
        return access.ask(current -> current.queries.locate(key));
    }

    @Override
    public Pending<Optional<SavedEntity>> peek(String key) {
        return access.ask(current -> current.queries.read(key));
    }

    @Override
    public Pending<QueryPage> query(EntityQuery query) {
        context.guard().check();
        return Promise.following(
                context.callbacks(),
                "the query",
                context.network().query(query),
                context.network(),
                cause -> cause instanceof IllegalArgumentException
                        ? MeshException.Kind.FAILED
                        : MeshException.Kind.UNAVAILABLE);
    }

    @Override
    public Pending<Long> countRecords(String scope) {
        return countRecords(scope, "");
    }

    @Override
    public Pending<Long> countRecords(String scope, String containerId) {
        return access.ask(current -> current.queries.count(scope, containerId));
    }

    @Override
    public Watch watch(Watched watched, WatchListener listener) {
        return context.watches().open(watched, listener);
    }

    @Override
    public boolean holds(Object entity) {
        return access.roster().of(entity) != null;
    }

    @Override
    public Optional<Object> find(String key) {
        return Optional.ofNullable(access.roster().withKey(key)).map(entity -> entity.object);
    }

    @Override
    public String keyOf(Object entity) {
        return access.roster().require(entity).key;
    }

    @Override
    public Whereabouts placeOf(Object entity) {
        return Captures.whereabouts(access.roster().require(entity).location());
    }

    @Override
    public List<Object> ridersOf(Object carrier) {
        return access.roster().ridersOf(access.roster().require(carrier)).stream()
                .map(rider -> rider.object)
                .toList();
    }

    @Override
    public SavedEntity preview(Object entity) {
        HeldEntity held = access.roster().require(entity);
        Incarnation current = access.member();
        return Captures.view(held.key, current.captures.capture(held), current.catalog);
    }

    @Override
    public Collection<Container> containers() {
        Incarnation current = access.ifMember();
        return current == null ? List.of() : List.copyOf(current.leaseTable.all());
    }

    @Override
    public Optional<Container> container(String id) {
        return Optional.ofNullable(access.ifMember()).map(current -> current.leaseTable.find(id));
    }

    @Override
    public Interest request(Collection<Area> areas) {
        return context.hints().request(areas, null);
    }

    @Override
    public Interest requestInterior(Object carrier, Area interior) {
        return context.hints().request(List.of(interior), access.roster().require(carrier).object);
    }

    @Override
    public void joinGroup(Object entity, long group) {
        access.member().groups.join(access.roster().require(entity), group);
    }

    @Override
    public long groupOf(Object entity) {
        return access.roster().require(entity).group();
    }

    @Override
    public Cohesion keepTogether(Object... entities) {
        return access.member()
                .groups
                .keepTogether(Stream.of(entities).map(access.roster()::require).toList());
    }

    @Override
    public boolean areTogether(Object first, Object second) {
        HeldEntity one = access.roster().of(first);
        HeldEntity other = access.roster().of(second);
        return one != null && other != null && Groups.areTogether(access.roster(), one, other);
    }

    @Override
    public Hold hold(Container container, Duration time, String reason) {
        access.member();
        return ((LeasedContainer) container).hold(time, reason);
    }

    @Override
    public Portal linkPortal(String name, Collection<String> containerIds) {
        context.guard().checkThread();
        return context.hints().link(name, containerIds);
    }

    @Override
    public WorkerCache cache() {
        context.guard().checkThread();
        if (cache == null)
            cache = new PolledCache(context.settings().cache().get(), context.callbacks(), context.network());
        return cache;
    }

    private static HeldEntity stored(HeldEntity entity) {
        if (!entity.isStored()) throw new IllegalArgumentException(entity.key + " is transient, and has no record");
        return entity;
    }

    private void outsidePoll(String call) {
        context.guard().check();
        if (context.guard().isPolling())
            throw new IllegalStateException(call + " cannot be called from a callback; use requestDrain to stop");
    }
}
