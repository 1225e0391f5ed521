package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.layout.Layout;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * One admitted incarnation: everything that is thrown away when it is declared dead. Its parts reach each other through
 * it.
 */
final class Life {
    /** With verdicts later than this, an entity that is frozen for a handover would be missed. */
    private static final long HANDOVER_LAG_NANOS = 2_000_000_000L;

    final AgentSettings settings;
    final Network network;
    final Guard guard;
    final Callbacks callbacks;
    final Announcer announcer;
    final Counters counters;
    final Wishes wishes;

    final long incarnation;
    final Directory directory;
    final Roster roster = new Roster();
    final Builds builds;
    final Captures captures;
    final Outbox outbox;
    final Inbox inbox;
    final Saves saves = new Saves(this);
    final Checkpoints checkpoints;
    final Leases leases = new Leases(this);
    final Restores restores;
    final Placement placement = new Placement(this);
    final KeyClaims keyClaims = new KeyClaims(this);
    final Arrivals arrivals = new Arrivals(this);
    final Parcels parcels = new Parcels(this);
    final Departures departures;
    final Removals removals = new Removals(this);
    final Wrecks wrecks = new Wrecks(this);
    final OperatorEdits operatorEdits = new OperatorEdits(this);
    final Seeds seeds = new Seeds(this);
    final Queries queries = new Queries(this);
    final Reporter reporter;
    final Probation probation;

    /** The start of the current or last poll. */
    long nowNanos;

    /** It is on its way out of the mesh. */
    boolean draining;

    final Link link;
    private final long timeoutNanos;
    private final Set<Promise<?>> open = new LinkedHashSet<>();
    private final Map<Tracked, Runnable> awaitedCargo = new HashMap<>();

    Life(Surroundings around, Link link, Directory directory, Member member) {
        this.settings = around.settings();
        this.network = around.network();
        this.guard = around.guard();
        this.callbacks = around.callbacks();
        this.announcer = around.announcer();
        this.counters = around.counters();
        this.wishes = around.wishes();
        this.link = link;
        this.directory = directory;
        this.incarnation = member.getIncarnation();
        this.timeoutNanos = Duration.ofMillis(member.getTimeoutMs()).toNanos();
        this.nowNanos = network.nanoTime();
        this.builds = new Builds(settings.layouts(), directory, announcer);
        this.captures = new Captures(member.getMaxStateBytes(), directory.catalog, builds);
        this.inbox = new Inbox(this);
        this.probation = new Probation(this);
        this.outbox = new Outbox(link, network, incarnation, member.getPartitions());
        this.checkpoints = new Checkpoints(this);
        this.restores = new Restores(this);
        this.departures = new Departures(this);
        this.reporter = new Reporter(this);
        for (int partition = 0; partition < outbox.partitions(); partition++) {
            outbox.addTo(partition, new Hello(settings.id()));
        }
    }

    /** The work of one poll, after the replies. */
    void work(Budget budget) {
        builds.refresh();
        probation.run();
        parcels.deliverWaiting();
        callbacks.run();
        departures.run(budget.forNextStage());
        restores.sendRequests();
        checkpoints.run(budget);
        callbacks.run();
    }

    String generateKey(Layout layout) {
        RandomGenerator random = network.random();
        return Limits.checkKey("key", layout.name() + ":" + new UUID(random.nextLong(), random.nextLong()));
    }

    Tracked newTracked(String key, Object object, Layout layout, long epoch, Location location) {
        layout.coverage().check(object);
        Tracked entity = new Tracked(key, outbox.partitionOf(key), object, layout, epoch, location);
        entity.lastSentNanos = nowNanos;
        return entity;
    }

    void track(Tracked entity) {
        roster.add(entity);
        roster.setGroup(entity, entity.layout.group());
        if (!entity.isStored()) return;
        checkpoints.add(entity);
        if (!entity.layout.isCarrier()) return;
        // However a carrier came, there may be cargo of it that nobody holds.
        LeasedContainer container = leases.find(roster.containerOf(entity));
        if (container != null && !container.isReady()) awaitedCargo.put(entity, container.delayReady());
        restores.claim(Places.carrier(entity.key), entity.epoch, false, records -> cargoSettled(entity));
    }

    void untrack(Tracked entity) {
        long group = entity.group;
        roster.remove(entity);
        saves.left(entity);
        if (entity.layout.isCarrier()) {
            restores.drop(Places.carrier(entity.key));
            cargoSettled(entity);
        }
        if (group != 0) departures.groupShrank(group);
    }

    void leave(Tracked entity, Departure.Kind why) {
        leave(entity, why, Optional.empty());
    }

    void leave(Tracked entity, Departure.Kind why, Optional<Holder> newHolder) {
        announcer.left(entity, why, newHolder);
        untrack(entity);
    }

    /** A promise that fails if this incarnation ends first. */
    <T> Promise<T> promise(String what) {
        Promise<T> promise = new Promise<>(callbacks, what);
        open.add(promise);
        promise.whenSettled(() -> open.remove(promise));
        return promise;
    }

    /** Sends what an operation wrote, and promises its verdict. */
    Promise<Saved> confirm(String what) {
        Promise<Saved> promise = promise(what);
        long startNanos = network.nanoTime();
        outbox.sendThen(() -> promise.succeed(savedSince(startNanos)));
        return promise;
    }

    Saved savedSince(long startNanos) {
        return new Saved(Duration.ofNanos(network.nanoTime() - startNanos));
    }

    void interruptPromises(String why) {
        List.copyOf(open).forEach(promise -> promise.fail(Kind.INTERRUPTED, "has no verdict: " + why, null));
    }

    /** Drops everything unsaved. The containers go first, so that none becomes ready by losing its carriers. */
    void dropEverything() {
        leases.all().forEach(container -> container.leased = false);
        List.copyOf(roster.all()).forEach(entity -> leave(entity, Departure.Kind.DECLARED_DEAD));
        leases.dropAll();
    }

    boolean isCutOff() {
        return nowNanos - link.lastContactNanos() > timeoutNanos;
    }

    boolean mayHandOver() {
        return !isCutOff() && hasRoomForCheckpoints() && outbox.verdictLagNanos(nowNanos) < HANDOVER_LAG_NANOS;
    }

    /** Checkpoints take only half of the backlog, which leaves room for what the game asks for by name. */
    boolean hasRoomForCheckpoints() {
        return outbox.backlogBytes() < settings.maxBacklogBytes() / 2;
    }

    boolean hasRoom() {
        return outbox.backlogBytes() + 256L * open.size() < settings.maxBacklogBytes();
    }

    void requireRoom() {
        if (!hasRoom()) {
            throw new MeshException(
                    Kind.BACKLOG_FULL,
                    "%d bytes wait for the mesh, which is the limit; try again when health().hasRoom()"
                            .formatted(outbox.backlogBytes()));
        }
    }

    long oldestUnsavedNanos() {
        long unsent = Math.max(checkpoints.oldestMarkAgeNanos(), saves.oldestFailureAgeNanos());
        return Math.max(unsent, outbox.oldestChangeAgeNanos(nowNanos));
    }

    Health health() {
        return new Health(
                true,
                isCutOff(),
                hasRoom(),
                Duration.ofNanos(oldestUnsavedNanos()),
                Duration.ofNanos(outbox.verdictLagNanos(nowNanos)),
                outbox.backlogBytes());
    }

    private void cargoSettled(Tracked carrier) {
        Runnable finished = awaitedCargo.remove(carrier);
        if (finished != null) finished.run();
    }
}
