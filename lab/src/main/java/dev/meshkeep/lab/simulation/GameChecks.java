package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.ALL_OR_NOTHING;
import static dev.meshkeep.lab.simulation.Guarantee.NEVER_STALE;
import static dev.meshkeep.lab.simulation.Guarantee.NOTHING_ACKNOWLEDGED_IS_LOST;
import static dev.meshkeep.lab.simulation.Guarantee.ONE_WRITER;
import static dev.meshkeep.lab.simulation.Guarantee.READS_ARE_COMPLETE;
import static dev.meshkeep.lab.simulation.Guarantee.THE_GAME_LOOP_IS_FREE;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.lab.simulation.StoreChecks.Known;
import dev.meshkeep.lab.simulation.Thing.Facts;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Worker;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Checks what one game is told against what the store has at that moment. */
final class GameChecks {
    private record ParcelId(long source, long id, int size) {}

    private final World world;
    private final Host host;
    private final Worker worker;
    private final IdentityHashMap<Container, Long> gainedAtNanos = new IdentityHashMap<>();
    private final Map<String, Long> lastGainedAtNanos = new HashMap<>();
    private final Map<ParcelId, Integer> arrivedInFrame = new LinkedHashMap<>();

    private boolean lacksAMember;

    GameChecks(World world, Host host, Worker worker) {
        this.world = world;
        this.host = host;
        this.worker = worker;
    }

    void arrived(Thing thing, Arrival how) {
        String key = how.key();
        Known known = world.store.known(key);
        boolean stored = known != null && !known.isGone();
        Delivery delivery = world.store.delivery(
                host.incarnation(), key, known == null ? 0 : known.record().getEpoch());
        if (delivery != null && how.kind() != Arrival.Kind.CREATED) {
            Parcel parcel = delivery.getParcel();
            arrivedInFrame.merge(new ParcelId(delivery.getSource(), parcel.getId(), parcel.getSize()), 1, Integer::sum);
        }
        // A worker that does not yet know of its fence is told old news, and can do no harm with it.
        if (world.store.fencedAtNanos(key, host.incarnation()) != null) return;
        for (Server other : world.living()) {
            boolean rival =
                    !other.host.equals(host) && world.store.fencedAtNanos(key, other.host.incarnation()) == null;
            ONE_WRITER.require(
                    !rival || other.worker.find(key).isEmpty(),
                    "%s is alive on %s and on %s",
                    key,
                    worker.id(),
                    other.worker.id());
        }
        if (how.kind() == Arrival.Kind.CREATED) {
            READS_ARE_COMPLETE.require(!stored, "%s was created though it has a record", key);
        } else if (known != null) {
            NEVER_STALE.require(
                    stored && known.facts().equals(thing.facts()),
                    "%s arrived as %s, and the store has %s",
                    key,
                    thing.facts(),
                    known.facts());
        }
        if (how.kind() == Arrival.Kind.RESTORED && !how.place().carrierKey().isEmpty())
            world.meet(HardCase.CARGO_RESTORED);
    }

    /** The game has been told that a record was set aside, so its group may lack it. */
    void setAside() {
        lacksAMember = true;
    }

    void frameEnded() {
        if (!lacksAMember && !world.store.isFencedAnywhere(host.incarnation())) {
            arrivedInFrame.forEach((parcel, count) -> ALL_OR_NOTHING.require(
                    count == parcel.size(), "%d of a group of %d arrived in one frame", count, parcel.size()));
        }
        arrivedInFrame.clear();
        lacksAMember = false;
        long backlog = worker.health().backlogBytes();
        // The limit is checked before a call, so the last call and the handovers of one frame may go past it.
        THE_GAME_LOOP_IS_FREE.require(
                backlog < 4 * world.maxBacklogBytes, "the backlog of %s is %d bytes", worker.id(), backlog);
    }

    /** What to check once a write of this state has been acknowledged. */
    Runnable saved(Thing thing) {
        if (thing.fleeting) return () -> {};
        String key = worker.keyOf(thing);
        Facts sent = thing.facts();
        // One that does not know of its fence may still have what was saved, and has been rolled back since.
        if (world.store.fencedAtNanos(key, host.incarnation()) != null && world.store.tools.wasEverRewritten(key))
            return () -> {};
        BooleanSupplier undone = world.store.tools.rewrittenFromNow(key);
        return () -> {
            if (undone.getAsBoolean()) return;
            Known known = world.store.known(key);
            NOTHING_ACKNOWLEDGED_IS_LOST.require(
                    known != null
                            && (world.store.isDeleted(key, sent.id())
                                    || (known.facts().id() == sent.id()
                                            && known.facts().stamp() >= sent.stamp())),
                    "%s was acknowledged as %s, and the store has %s",
                    key,
                    sent,
                    known == null ? "nothing" : known.facts());
        };
    }

    /** What to check once a delete has been acknowledged. */
    Runnable destroyed(Thing thing) {
        String key = worker.keyOf(thing);
        long id = thing.id;
        world.store.doom(key, id);
        if (thing.fleeting) return () -> {};
        BooleanSupplier undone = world.store.tools.rewrittenFromNow(key);
        return () -> NOTHING_ACKNOWLEDGED_IS_LOST.require(
                undone.getAsBoolean() || world.store.isDeleted(key, id),
                "the delete of %s was acknowledged, and it is there",
                key);
    }

    /** What to check of the answer to a read that begins now. */
    Consumer<Optional<SavedEntity>> read(String key) {
        Known before = world.store.known(key);
        BooleanSupplier undone = world.store.tools.rewrittenFromNow(key);
        return answer -> {
            if (undone.getAsBoolean()) return;
            if (before == null
                    || before.isGone()
                    || world.store.isDeleted(key, before.facts().id())) return;
            READS_ARE_COMPLETE.require(answer.isPresent(), "a read found no %s", key);
            NEVER_STALE.require(
                    Facts.of(answer.orElseThrow().entries()).stamp()
                            >= before.facts().stamp(),
                    "a read of %s was stale",
                    key);
        };
    }

    void gained(Container container) {
        gainedAtNanos.put(container, world.timeline.elapsedNanos());
        lastGainedAtNanos.put(container.id(), world.timeline.elapsedNanos());
    }

    boolean hasNewestLease(String container) {
        return lastGainedAtNanos.getOrDefault(container, -1L) >= world.store.leasedAtNanos(container);
    }

    /** Whatever lay in the container without a holder since before it was gained must have been granted by now. */
    void ready(Container container) {
        long gainedNanos = requireNonNull(gainedAtNanos.remove(container), "it was ready twice");
        long newestLeaseNanos = world.store.leasedAtNanos(container.id());
        if (newestLeaseNanos > gainedNanos || world.store.isFencedAnywhere(host.incarnation())) return;
        Lease lease = world.mesh.broker().lease(container.id());
        if (lease == null || lease.getOwner() != host.incarnation()) return;
        world.store.all().forEach((key, known) -> {
            EntityRecord record = known.record();
            if (known.isGone()
                    || !record.getEntity().getLocation().getContainer().equals(container.id())) return;
            if (known.sinceNanos() >= gainedNanos || world.store.tools.wasEverPaused(key)) return;
            READS_ARE_COMPLETE.require(container.hasRecords(), "%s has %s, and was called empty", container, key);
            Long unheldNanos =
                    record.getHolder() == 0 ? Long.valueOf(0) : world.store.fencedAtNanos(key, record.getHolder());
            boolean offered = Places.isRestorable(record.getEntity()) && record.getUnloadedUnder() != lease.getEpoch();
            READS_ARE_COMPLETE.require(
                    !offered || unheldNanos == null || unheldNanos >= gainedNanos,
                    "%s was ready without %s",
                    container,
                    key);
        });
    }
}
