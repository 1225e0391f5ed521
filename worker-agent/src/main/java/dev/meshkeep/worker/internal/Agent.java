package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.Cohesion;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.Hold;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Portal;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerCache;
import dev.meshkeep.worker.WorkerListener;
import dev.meshkeep.worker.WorkerStats;
import dev.meshkeep.worker.link.Network;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a game's calls, and passes them to the current incarnation. */
public final class Agent implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration MAX_BUDGET = Duration.ofHours(1);

    private final Surroundings around;
    private final Membership membership;
    private final Access access;
    private final Vitals vitals;
    private volatile boolean drainRequested;
    private volatile boolean running = true;
    private @Nullable PolledCache cache;
    private @Nullable Throwable failure;
    private @Nullable List<String> unsavedAtShutdown;
    private volatile boolean closed;
    private volatile long busyUntilNanos;

    public Agent(AgentSettings settings, Network network, WorkerListener listener) {
        around = Surroundings.of(settings, network, listener);
        membership = new Membership(around);
        access = new Access(around, membership);
        vitals = new Vitals(around);
        busyUntilNanos = network.nanoTime();
    }

    public void awaitAdmission(Duration limit) {
        membership.awaitAdmission(limit);
    }

    public boolean isClosed() {
        return closed;
    }

    /** The time of its last poll, or the end of its shutdown's patience. Any thread may call. */
    public long busyUntilNanos() {
        return busyUntilNanos;
    }

    @Override
    public void poll(Duration budget) {
        outsidePoll("poll");
        long nowNanos = around.network().nanoTime();
        around.guard().setPolling(true);
        failure = null;
        busyUntilNanos = nowNanos;
        try {
            if (drainRequested) membership.drain(nowNanos);
            around.callbacks().collect(nowNanos);
            long budgetNanos = (budget.compareTo(MAX_BUDGET) > 0 ? MAX_BUDGET : budget).toNanos();
            membership.poll(nowNanos, new Budget(around.network(), nowNanos + budgetNanos));
            vitals.tellIfDue(membership.life(), nowNanos);
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            around.guard().setPolling(false);
            running = !membership.isStopped();
        }
    }

    @Override
    public void listen(WorkerListener listener) {
        around.announcer().listener = listener;
    }

    @Override
    public void reportTick(Duration tickTime) {
        around.guard().checkThread();
        around.wishes().addTick(tickTime);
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
        return around.settings().id();
    }

    @Override
    public Health health() {
        return Vitals.healthOf(access.current());
    }

    @Override
    public WorkerStats stats() {
        return vitals.stats();
    }

    @Override
    public List<String> shutdown(Duration patience) {
        outsidePoll("shutdown");
        if (unsavedAtShutdown != null) return unsavedAtShutdown;
        // A test mesh closes a worker that has stopped running, even while it waits here.
        unsavedAtShutdown = List.of();
        busyUntilNanos = around.network().nanoTime() + patience.toNanos();
        running = false;
        List<String> unsaved = membership.shutdown(patience, failure);
        unsavedAtShutdown = unsaved;
        if (cache != null && around.settings().ownsCache()) cache.shared().close();
        closed = true;
        around.callbacks().run();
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
        Life life = access.writer();
        Tracked created = life.placement.create(type, entity, place);
        life.placement.spawn(created);
        life.departures.reconsiderIfAway(created);
        life.outbox.sendIfLarge();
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
        Tracked tracked = access.roster().of(entity);
        if (tracked == null && (around.announcer().isLeaving(entity) || access.lostInRace(entity) != null)) return;
        Tracked held = tracked == null ? access.roster().require(entity) : tracked;
        Objects.requireNonNull(membership.life()).checkpoints.mark(held, poseOnly);
    }

    @Override
    public Pending<Saved> saveNow(Object entity, String reason) {
        return access.write(
                "save", entity, (life, held) -> life.saves.writeNow(stored(held), Limits.checkText("reason", reason)));
    }

    @Override
    public Pending<Saved> flush() {
        return access.writer().checkpoints.flush();
    }

    @Override
    public Pending<Saved> saveAll() {
        Life life = access.writer();
        life.roster.all().forEach(life.checkpoints::mark);
        return flush();
    }

    @Override
    public Pending<Saved> saveAll(Container container) {
        Life life = access.writer();
        life.roster
                .in(Places.container(container.id()))
                .forEach(root -> life.roster.tree(root).forEach(life.checkpoints::mark));
        return flush();
    }

    @Override
    public Pending<Saved> together(String id, Collection<?> members, Consumer<Together> mutation) {
        Optional<Pending<Saved>> refusal = access.refusal(id, members);
        if (refusal.isPresent()) return refusal.get();
        Life life = access.writer();
        new AtomicWrite(life, members).run(Limits.checkKey("atomic save's id", id), mutation);
        return life.confirm(id);
    }

    @Override
    public void move(Object entity, Place place) {
        if (access.lostInRace(entity) != null) return;
        Life life = access.member();
        life.placement.move(life.roster.require(entity), place);
    }

    @Override
    public Pending<Saved> destroy(Object entity) {
        return access.write("delete", entity, (life, held) -> life.removals.destroy(held, null));
    }

    @Override
    public Pending<Saved> release(Object entity) {
        return access.write("release", entity, (life, held) -> life.removals.release(stored(held)));
    }

    @Override
    public Pending<Saved> stow(Object entity) {
        return access.write("stowing", entity, (life, held) -> life.removals.stow(stored(held)));
    }

    @Override
    public Pending<Saved> forget(Object entity) {
        return access.write("delete", entity, (life, held) -> life.removals.forget(stored(held)));
    }

    @Override
    public <T> Pending<T> claim(EntityType<T> type, String key, Supplier<? extends T> ifNew, Place placeIfNew) {
        return access.claim(key, KeyRequest.claim(type.layout(), ifNew, placeIfNew));
    }

    @Override
    public <T> Pending<T> claimOnto(EntityType<T> type, String key, T pawn, boolean keepPose) {
        Tracked spawned = access.roster().of(pawn);
        if (spawned != null && spawned.layout.isCarrier() && !spawned.key.equals(key)) {
            throw new IllegalArgumentException(
                    spawned.key + " is a carrier, and its cargo is stored under that key; claim before you spawn it");
        }
        return access.claim(key, KeyRequest.onto(type.layout(), pawn, spawned, keepPose));
    }

    @Override
    public <T> Pending<T> unstow(EntityType<T> type, String key, Place place) {
        return access.claim(key, KeyRequest.unstow(type.layout(), place));
    }

    @Override
    public <T> Pending<T> bind(EntityType<T> type, long sceneId, T object, Container container) {
        KeyRequest request =
                KeyRequest.scene(type.layout(), sceneId, object, access.roster().of(object), Place.in(container));
        Promise<T> bound = access.claim("scene:" + sceneId, request);
        bound.whenSettled(((LeasedContainer) container).delayReady());
        return bound;
    }

    @Override
    public Pending<Optional<Holder>> locate(String key) {
        return access.ask(life -> life.queries.locate(key));
    }

    @Override
    public Pending<Optional<SavedEntity>> peek(String key) {
        return access.ask(life -> life.queries.read(key));
    }

    @Override
    public Pending<Long> countRecords(String scope) {
        return countRecords(scope, "");
    }

    @Override
    public Pending<Long> countRecords(String scope, String containerId) {
        return access.ask(life -> life.queries.count(scope, containerId));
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
        return Captures.whereabouts(access.roster().require(entity).location);
    }

    @Override
    public List<Object> ridersOf(Object carrier) {
        return access.roster().ridersOf(access.roster().require(carrier)).stream()
                .map(rider -> rider.object)
                .toList();
    }

    @Override
    public SavedEntity preview(Object entity) {
        Tracked held = access.roster().require(entity);
        Life life = access.member();
        return Captures.view(held.key, life.captures.capture(held), life.directory.catalog);
    }

    @Override
    public Collection<Container> containers() {
        Life life = access.current();
        return life == null ? List.of() : List.copyOf(life.leases.all());
    }

    @Override
    public Optional<Container> container(String id) {
        return Optional.ofNullable(access.current()).map(life -> life.leases.find(id));
    }

    @Override
    public Interest request(Collection<Area> areas) {
        return around.wishes().request(areas, null);
    }

    @Override
    public Interest requestInterior(Object carrier, Area interior) {
        return around.wishes().request(List.of(interior), access.roster().require(carrier).object);
    }

    @Override
    public void joinGroup(Object entity, long group) {
        Hints.joinGroup(access.member(), access.roster().require(entity), group);
    }

    @Override
    public long groupOf(Object entity) {
        return access.roster().require(entity).group;
    }

    @Override
    public Cohesion keepTogether(Object... entities) {
        return Hints.keepTogether(
                access.member(),
                Stream.of(entities).map(access.roster()::require).toList());
    }

    @Override
    public boolean areTogether(Object first, Object second) {
        Tracked one = access.roster().of(first);
        Tracked other = access.roster().of(second);
        return one != null && other != null && Hints.areTogether(access.roster(), one, other);
    }

    @Override
    public Hold hold(Container container, Duration time, String reason) {
        return Hints.hold(access.member(), (LeasedContainer) container, time, reason);
    }

    @Override
    public Portal linkPortal(String name, Collection<String> containerIds) {
        around.guard().checkThread();
        return around.wishes().link(name, containerIds);
    }

    @Override
    public WorkerCache cache() {
        around.guard().checkThread();
        if (cache == null) cache = new PolledCache(around.settings().cache().get(), around);
        return cache;
    }

    private static Tracked stored(Tracked entity) {
        if (!entity.isStored()) throw new IllegalArgumentException(entity.key + " is transient, and has no record");
        return entity;
    }

    private void outsidePoll(String call) {
        around.guard().check();
        if (around.guard().isPolling())
            throw new IllegalStateException(call + " cannot be called from a callback; use requestDrain to stop");
    }
}
