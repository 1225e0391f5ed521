package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.watching.Watching;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers the entities of one handover, which come from several partitions, so that they appear in one frame. */
public final class Parcels {
    /** The lease is only needed to announce the container before its entities, so the wait for it is short. */
    private static final long LEASE_WAIT_NANOS = 2_000_000_000L;

    private record Id(long source, long parcel) {}

    private record Complete(List<Delivery> members, long sinceNanos) {}

    private final FrameClock clock;
    private final Roster roster;
    private final Inbox inbox;
    private final Strays strays;
    private final Arrivals arrivals;
    private final Evictions evictions;
    private final Watching watching;
    private final Directory directory;
    private final Map<Id, List<Delivery>> gathering = new HashMap<>();
    private final List<Complete> aheadOfTheirLease = new ArrayList<>();
    private final Set<String> undelivered = new HashSet<>();
    private final Map<String, ReleaseWanted> wantedMeanwhile = new HashMap<>();

    public Parcels(
            FrameClock clock,
            Roster roster,
            Inbox inbox,
            Strays strays,
            Arrivals arrivals,
            Evictions evictions,
            Watching watching,
            Directory directory) {
        this.watching = watching;
        this.clock = clock;
        this.roster = roster;
        this.inbox = inbox;
        this.strays = strays;
        this.arrivals = arrivals;
        this.evictions = evictions;
        this.directory = directory;
    }

    public void add(Delivery delivery) {
        Id id = new Id(delivery.getSource(), delivery.getParcel().getId());
        List<Delivery> members = gathering.computeIfAbsent(id, unused -> new ArrayList<>());
        members.add(delivery);
        undelivered.add(delivery.getGrant().getKey());
        watching.expect(delivery.getGrant().getKey());
        if (members.size() < delivery.getParcel().getSize()) return;
        gathering.remove(id);
        Complete parcel = new Complete(members, clock.nowNanos());
        if (!deliverIfDue(parcel)) aheadOfTheirLease.add(parcel);
    }

    public void deliverWaiting() {
        aheadOfTheirLease.removeIf(this::deliverIfDue);
    }

    /** Keeps a release request for an entity that the game has yet to get, and says whether it was one. */
    public boolean remember(ReleaseWanted wanted) {
        if (undelivered.contains(wanted.getKey())) wantedMeanwhile.put(wanted.getKey(), wanted);
        return undelivered.contains(wanted.getKey());
    }

    /** Whether an entity has been handed over to this worker, and waits for the rest of its parcel. */
    public boolean isGathering(String key) {
        return undelivered.contains(key);
    }

    public boolean isEmpty() {
        return undelivered.isEmpty();
    }

    private boolean deliverIfDue(Complete parcel) {
        boolean knowsLease = parcel.members().get(0).getParcel().getLeaseEpoch() <= directory.leaseEpochSeen();
        if (!knowsLease && clock.nowNanos() - parcel.sinceNanos() < LEASE_WAIT_NANOS) return false;
        List<HeldEntity> arrived = new ArrayList<>();
        Set<String> keys = parcel.members().stream()
                .map(member -> member.getGrant().getKey())
                .collect(Collectors.toSet());
        for (Delivery member : carriersFirst(parcel.members(), keys)) {
            String key = member.getGrant().getKey();
            undelivered.remove(key);
            arrivals.handedOver(member, keys.contains(carrierOf(member)))
                    .filter(entity -> roster.carrierOf(entity) == null)
                    .ifPresent(arrived::add);
            watching.delivered(key);
            ReleaseWanted wanted = wantedMeanwhile.remove(key);
            if (wanted != null) inbox.later(() -> evictions.releaseOnRequest(wanted));
        }
        strays.reconsiderIfHomeless(arrived);
        return true;
    }

    private static List<Delivery> carriersFirst(List<Delivery> members, Set<String> keys) {
        if (members.size() == 1) return members;
        Map<String, List<Delivery>> byCarrier = members.stream()
                .collect(Collectors.groupingBy(member -> keys.contains(carrierOf(member)) ? carrierOf(member) : ""));
        List<Delivery> ordered = new ArrayList<>(byCarrier.getOrDefault("", List.of()));
        for (int i = 0; i < ordered.size(); i++) {
            ordered.addAll(byCarrier.getOrDefault(ordered.get(i).getGrant().getKey(), List.of()));
        }
        return ordered;
    }

    private static String carrierOf(Delivery member) {
        return member.getGrant().getEntity().getLocation().getCarrier();
    }
}
