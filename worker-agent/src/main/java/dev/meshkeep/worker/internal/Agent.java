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
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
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
import dev.meshkeep.worker.layout.Layout;
import dev.meshkeep.worker.layout.Layout.Lifetime;
import dev.meshkeep.worker.link.Network;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a game's calls, and passes them to the current incarnation. */
public final class Agent implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long HEALTH_EVERY_NANOS = 1_000_000_000;
    private static final Duration MAX_BUDGET = Duration.ofHours(1);
    private static final Health NOT_A_MEMBER = new Health(false, true, false, Duration.ZERO, Duration.ZERO, 0);
    private static final Roster EMPTY = new Roster();

    private final Surroundings around;
    private final Membership membership;
    private volatile boolean drainRequested;
    private volatile boolean running = true;
    private volatile WorkerStats stats;
    private @Nullable PolledCache cache;
    private boolean polling;
    private long healthToldNanos;

    public Agent(AgentSettings settings, Network network, WorkerListener listener) {
        around = Surroundings.of(settings, network, listener);
        membership = new Membership(around);
        stats = around.counters().stats(NOT_A_MEMBER, 0, 0);
        healthToldNanos = network.nanoTime();
    }

    public void awaitAdmission(Duration limit) {
        membership.awaitAdmission(limit);
    }

    @Override
    public void poll(Duration budget) {
        outsidePoll("poll");
        long nowNanos = around.network().nanoTime();
        polling = true;
        try {
            if (drainRequested) membership.drain(nowNanos);
            around.callbacks().collect(nowNanos);
            long budgetNanos = (budget.compareTo(MAX_BUDGET) > 0 ? MAX_BUDGET : budget).toNanos();
            membership.poll(nowNanos, new Budget(around.network(), nowNanos + budgetNanos));
            tellHealth(nowNanos);
        } finally {
            polling = false;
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
        around.guard().checkThread();
        Life life = membership.life();
        return life == null ? NOT_A_MEMBER : life.health();
    }

    @Override
    public WorkerStats stats() {
        return stats;
    }

    @Override
    public List<String> shutdown(Duration patience) {
        outsidePoll("shutdown");
        running = false;
        List<String> unsaved = membership.shutdown(patience);
        if (cache != null && around.settings().ownsCache()) cache.shared().close();
        around.callbacks().run();
        return unsaved;
    }

    @Override
    public void close() {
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
        Life life = writer();
        Tracked created = life.placement.create(type, entity, place);
        life.placement.spawn(created);
        life.departures.reconsiderIfAway(created);
        life.outbox.sendIfLarge();
        return entity;
    }

    @Override
    public void dirty(Object entity) {
        Tracked tracked = roster().of(entity);
        if (tracked == null && around.announcer().isLeaving(entity)) return;
        Tracked held = tracked == null ? roster().require(entity) : tracked;
        Objects.requireNonNull(membership.life()).checkpoints.mark(held);
    }

    @Override
    public Pending<Saved> saveNow(Object entity, String reason) {
        return write(
                "save", entity, (life, held) -> life.saves.writeNow(stored(held), Limits.checkText("reason", reason)));
    }

    @Override
    public Pending<Saved> flush() {
        return writer().checkpoints.flush();
    }

    @Override
    public Pending<Saved> saveAll() {
        Life life = writer();
        life.roster.all().forEach(life.checkpoints::mark);
        return flush();
    }

    @Override
    public Pending<Saved> saveAll(Container container) {
        Life life = writer();
        life.roster
                .in(Places.container(container.id()))
                .forEach(root -> life.roster.tree(root).forEach(life.checkpoints::mark));
        return flush();
    }

    @Override
    public Pending<Saved> together(String id, Collection<?> members, Consumer<Together> mutation) {
        Life life = writer();
        new AtomicWrite(life, members).run(Limits.checkKey("atomic save's id", id), mutation);
        return life.confirm(id);
    }

    @Override
    public void move(Object entity, Place place) {
        Life life = member();
        life.placement.move(life.roster.require(entity), place);
    }

    @Override
    public Pending<Saved> destroy(Object entity) {
        return write("delete", entity, (life, held) -> life.removals.destroy(held, null));
    }

    @Override
    public Pending<Saved> release(Object entity) {
        return write("release", entity, (life, held) -> life.removals.release(stored(held)));
    }

    @Override
    public Pending<Saved> stow(Object entity) {
        return write("stowing", entity, (life, held) -> life.removals.stow(stored(held)));
    }

    @Override
    public Pending<Saved> forget(Object entity) {
        return write("delete", entity, (life, held) -> life.removals.forget(stored(held)));
    }

    @Override
    public <T> Pending<T> claim(EntityType<T> type, String key, Supplier<? extends T> ifNew, Place placeIfNew) {
        Layout layout = claimable(type);
        return claim(key, KeyRequest.claim(layout, ifNew, placeIfNew));
    }

    @Override
    public <T> Pending<T> claimOnto(EntityType<T> type, String key, T pawn, boolean keepPose) {
        Tracked spawned = roster().of(pawn);
        if (spawned != null && spawned.layout.isCarrier() && !spawned.key.equals(key)) {
            throw new IllegalArgumentException(
                    spawned.key + " is a carrier, and its cargo is stored under that key; claim before you spawn it");
        }
        return claim(key, KeyRequest.onto(claimable(type), pawn, spawned, keepPose));
    }

    @Override
    public <T> Pending<T> unstow(EntityType<T> type, String key, Place place) {
        return claim(key, KeyRequest.unstow(claimable(type), place));
    }

    @Override
    public <T> Pending<T> bind(EntityType<T> type, long sceneId, T object, Container container) {
        Layout layout = around.settings().layouts().require(type.layout());
        Limits.checkUint32("scene id", sceneId);
        if (layout.lifetime() != Lifetime.SCENE || sceneId == 0) {
            throw new IllegalArgumentException("bind takes a type made by EntityType.scene, and a scene id above 0");
        }
        KeyRequest request = KeyRequest.scene(layout, sceneId, object, roster().of(object), Place.in(container));
        Promise<T> bound = claim("scene:" + sceneId, request);
        bound.whenSettled(((LeasedContainer) container).delayReady());
        return bound;
    }

    @Override
    public Pending<Optional<Holder>> locate(String key) {
        return ask(life -> life.queries.locate(key));
    }

    @Override
    public Pending<Optional<SavedEntity>> peek(String key) {
        return ask(life -> life.queries.read(key));
    }

    @Override
    public Pending<Long> countRecords(String scope) {
        return ask(life -> life.queries.count(scope));
    }

    @Override
    public boolean holds(Object entity) {
        return roster().of(entity) != null;
    }

    @Override
    public Optional<Object> find(String key) {
        return Optional.ofNullable(roster().withKey(key)).map(entity -> entity.object);
    }

    @Override
    public String keyOf(Object entity) {
        return roster().require(entity).key;
    }

    @Override
    public Whereabouts placeOf(Object entity) {
        return Captures.whereabouts(roster().require(entity).location);
    }

    @Override
    public List<Object> ridersOf(Object carrier) {
        return roster().ridersOf(roster().require(carrier)).stream()
                .map(rider -> rider.object)
                .toList();
    }

    @Override
    public SavedEntity preview(Object entity) {
        Tracked held = roster().require(entity);
        return Captures.view(held.key, member().captures.capture(held));
    }

    @Override
    public Collection<Container> containers() {
        around.guard().checkThread();
        Life life = membership.life();
        return life == null ? List.of() : List.copyOf(life.leases.all());
    }

    @Override
    public Optional<Container> container(String id) {
        around.guard().checkThread();
        return Optional.ofNullable(membership.life()).map(life -> life.leases.find(id));
    }

    @Override
    public Interest request(Collection<Area> areas) {
        return around.wishes().request(areas, null);
    }

    @Override
    public Interest requestInterior(Object carrier, Area interior) {
        return around.wishes().request(List.of(interior), roster().require(carrier).object);
    }

    @Override
    public void joinGroup(Object entity, long group) {
        Hints.joinGroup(member(), roster().require(entity), group);
    }

    @Override
    public long groupOf(Object entity) {
        return roster().require(entity).group;
    }

    @Override
    public Cohesion keepTogether(Object... entities) {
        return Hints.keepTogether(
                member(), Stream.of(entities).map(roster()::require).toList());
    }

    @Override
    public boolean areTogether(Object first, Object second) {
        Tracked one = roster().of(first);
        Tracked other = roster().of(second);
        return one != null && other != null && Hints.areTogether(roster(), one, other);
    }

    @Override
    public Hold hold(Container container, Duration time, String reason) {
        return Hints.hold(member(), (LeasedContainer) container, time, reason);
    }

    @Override
    public Portal linkPortal(String name, Collection<String> containerIds) {
        around.guard().checkThread();
        return around.wishes().link(name, containerIds);
    }

    @Override
    public WorkerCache cache() {
        around.guard().checkThread();
        if (cache == null) cache = new PolledCache(around.settings().cache().get(), around.callbacks());
        return cache;
    }

    private void tellHealth(long nowNanos) {
        Life life = membership.life();
        Health told = stats.health();
        boolean unchanged = life == null
                ? !told.isMember()
                : told.isMember() && told.isCutOff() == life.isCutOff() && told.hasRoom() == life.hasRoom();
        if (unchanged && nowNanos - healthToldNanos < HEALTH_EVERY_NANOS) return;
        healthToldNanos = nowNanos;
        Health health = health();
        stats = around.counters()
                .stats(
                        health,
                        roster().all().size(),
                        life == null ? 0 : life.leases.all().size());
        around.announcer().tell(game -> game.onHealth(health));
        around.callbacks().run();
    }

    private Pending<Saved> write(String what, Object entity, BiConsumer<Life, Tracked> operation) {
        Life life = writer();
        Tracked held = life.roster.require(entity);
        operation.accept(life, held);
        return life.confirm("the " + what + " of " + held.key);
    }

    @SuppressWarnings("unchecked") // The request's layout is that of an EntityType<T>.
    private <T> Promise<T> claim(String key, KeyRequest request) {
        Limits.checkKey("key", key);
        return (Promise<T>) ask(life -> {
            // A place that will never do is refused now, and not when the record comes.
            life.placement.resolve(request.placeIfNew(), key, request.layout(), request.ontoSpawned() == null);
            return life.keyClaims.claim(key, request);
        });
    }

    /** A request that is not about something held. A login may come at any time, so trouble is its result. */
    private <T> Promise<T> ask(Function<Life, Promise<T>> request) {
        try {
            Life life = writer();
            Promise<T> promise = request.apply(life);
            life.outbox.send();
            return promise;
        } catch (MeshException e) {
            Promise<T> refused = new Promise<>(around.callbacks(), "the request");
            refused.fail(e.kind(), "was not sent: " + e.getMessage(), null);
            return refused;
        }
    }

    private Layout claimable(EntityType<?> type) {
        Layout layout = around.settings().layouts().require(type.layout());
        if (layout.lifetime() == Lifetime.SCENE || layout.lifetime() == Lifetime.EPHEMERAL) {
            throw new IllegalArgumentException("a %s cannot be claimed by key".formatted(layout.name()));
        }
        return layout;
    }

    private static Tracked stored(Tracked entity) {
        if (!entity.isStored()) throw new IllegalArgumentException(entity.key + " is transient, and has no record");
        return entity;
    }

    private void outsidePoll(String call) {
        around.guard().check();
        if (polling)
            throw new IllegalStateException(call + " cannot be called from a callback; use requestDrain to stop");
    }

    private Roster roster() {
        around.guard().checkThread();
        Life life = membership.life();
        return life == null ? EMPTY : life.roster;
    }

    private Life member() {
        around.guard().check();
        Life life = membership.life();
        if (life == null) {
            throw new MeshException(Kind.NOT_JOINED, id() + (running ? " is joining the mesh" : " has left the mesh"));
        }
        return life;
    }

    private Life writer() {
        Life life = member();
        life.requireRoom();
        return life;
    }
}
