package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.ALL_OR_NOTHING;
import static dev.meshkeep.lab.simulation.Guarantee.DELETED_STAYS_DELETED;
import static dev.meshkeep.lab.simulation.Guarantee.NOTHING_ACKNOWLEDGED_IS_LOST;
import static dev.meshkeep.lab.simulation.Guarantee.NOTHING_IS_STRANDED;
import static dev.meshkeep.lab.simulation.Guarantee.ONE_WRITER;
import static dev.meshkeep.lab.simulation.Guarantee.VERDICTS_FOLLOW_FROM_THE_LOG;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.lab.simulation.Thing.Facts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.ClaimAgain;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Finish;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.testkit.internal.Observer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks each version and reply of the store, against a memory of its own. */
final class StoreChecks implements Observer {
    /** A key's newest version, with what it says of the thing. A wreck and a tombstone keep the last such facts. */
    record Known(EntityRecord record, Facts facts, long sinceNanos) {
        boolean isGone() {
            return record.getChange() == Change.DELETED || record.getEntity().getWreck();
        }
    }

    final ToolChecks tools = new ToolChecks();

    final StoreInstances instances;
    final MessageChecks messages;
    private final AtomicBatches batches;
    private final World world;
    private final Map<String, Known> known = new LinkedHashMap<>();
    private final Set<String> doomed = new HashSet<>();
    private final Set<String> released = new HashSet<>();
    private final Set<String> deleted = new HashSet<>();
    private final Map<Integer, Integer> copies = new HashMap<>();
    private final Set<Integer> notOnce = new TreeSet<>();
    private final Map<String, String> carrierOf = new TreeMap<>();
    private final List<Map<Long, Long>> fencedAtNanos;

    private final Map<String, Delivery> deliveries = new HashMap<>();
    private final Map<String, Long> leasedAtNanos = new HashMap<>();
    private final Map<String, Long> claimants = new HashMap<>();
    private long leaseEpoch;
    private final ClaimChecks claims = new ClaimChecks();
    private long sender;
    private long digest;

    StoreChecks(World world, int partitions) {
        this.world = world;
        fencedAtNanos =
                Stream.<Map<Long, Long>>generate(HashMap::new).limit(partitions).toList();
        instances = new StoreInstances(world, partitions);
        batches = new AtomicBatches(world, partitions);
        messages = new MessageChecks(world, this::count);
    }

    /** A game has asked for this thing's record to be deleted. */
    void doom(String key, long id) {
        doomed.add(key + id);
    }

    /** A game has released this key. */
    void allowUnload(String key) {
        released.add(key);
    }

    boolean isDeleted(String key, long id) {
        return deleted.contains(key + id);
    }

    /** When a container last got a new lease epoch. */
    long leasedAtNanos(String container) {
        return leasedAtNanos.getOrDefault(container, 0L);
    }

    @Nullable
    Known known(String key) {
        return known.get(key);
    }

    /** The container that a thing is in, or that its outermost carrier is in; empty if there is no such thing. */
    String containerOf(long id) {
        Known at = known.values().stream()
                .filter(one -> one.facts().id() == id && !one.isGone())
                .findFirst()
                .orElse(null);
        while (at != null && !at.record().getEntity().getLocation().getCarrier().isEmpty()) {
            at = known.get(at.record().getEntity().getLocation().getCarrier());
        }
        return at == null ? "" : at.record().getEntity().getLocation().getContainer();
    }

    /** Whether the holder of a key was asked to release it for none but the first build. */
    boolean isWantedOnlyByOldBuilds(String key) {
        Known held = known.get(key);
        // Cargo also leaves when its carrier is asked for.
        return held != null
                && held.record().getEntity().getLocation().getCarrier().isEmpty()
                && world.isOld(claimants.getOrDefault(key + held.record().getEpoch(), 0L));
    }

    Map<String, Known> all() {
        return known;
    }

    /** When a key's partition fenced an incarnation, if it has. */
    @Nullable
    Long fencedAtNanos(String key, long incarnation) {
        return fencedAtNanos.get(Topics.partitionOf(key, fencedAtNanos.size())).get(incarnation);
    }

    boolean isFencedAnywhere(long incarnation) {
        return fencedAtNanos.stream().anyMatch(fenced -> fenced.containsKey(incarnation));
    }

    /** The handover that brought a key to an incarnation at an epoch. */
    @Nullable
    Delivery delivery(long receiver, String key, long epoch) {
        return deliveries.get(receiver + key + epoch);
    }

    /** Whether every request has been judged, and no atomic write is half applied. */
    boolean isSettled() {
        return world.mesh.broker().isDrained() && batches.areWhole();
    }

    long digest() {
        return digest;
    }

    @Override
    public void onRequest(int partition, String key, Request request, long logTimeMs) {
        instances.onRequest(partition, key, request, logTimeMs);
        batches.onRequest(partition, request);
        world.trace("request", partition, key, request.getBody().getClass().getSimpleName(), request);
        boolean isShutOut = batches.isFrozen(request.getSender(), partition);
        claims.onRequest(partition, request, isShutOut || isFencedAnywhere(request.getSender()));
        sender = request.getBody() instanceof Finish finish ? finish.getIncarnation() : request.getSender();
        tools.onRequest(key, request, fencedAtNanos.get(partition).containsKey(sender));
        if (request.getBody() instanceof Fence fence) {
            fencedAtNanos.get(partition).putIfAbsent(fence.getIncarnation(), world.timeline.elapsedNanos());
        }
    }

    @Override
    public void onVersion(int partition, String key, @Nullable EntityRecord version) {
        if (MessageRecords.isKey(key)) {
            if (version != null) tools.versionLog.add(key, version);
            messages.onMessage(key, version, tools.noteRollback(key));
            return;
        }
        EntityRecord record = requireNonNull(version, "no tombstone is a day old");
        digest = 31 * digest + key.hashCode() + record.getEpoch() * 17 + record.getVersion() + record.getHolder();
        Known old = known.get(key);
        Facts facts = Facts.of(record.getEntity());
        ONE_WRITER.require(fencedAtNanos(key, sender) == null, "%s was written by a fenced worker", key);
        NOTHING_IS_STRANDED.require(
                record.getUnloadedUnder() == 0 || released.contains(key), "%s was unloaded unasked", key);
        NOTHING_IS_STRANDED.require(
                record.getUnloadedUnder() == 0 || record.getChange() != Change.EDITED, "an edit left %s aside", key);
        boolean rewritten = tools.onVersion(key, old, record, facts);
        if (old != null) checkSuccession(key, old, record, rewritten ? Facts.NONE : facts);

        Known next = new Known(
                record, old != null && facts.equals(Facts.NONE) ? old.facts() : facts, world.timeline.elapsedNanos());
        known.put(key, next);
        if (tools.noteRollback(key)) messages.onRolledBack(key, old, next);
        else if (world.messages) messages.onThing(key, next.facts().id(), record.getEntity());

        if (record.getReason().equals("never used")
                && old != null
                && old.facts().stamp() == 0) doom(key, old.facts().id());
        if (rewritten) {
            // A rollback may bring a thing back, and a scene may make again one that it has deleted.
            deleted.remove(key + next.facts().id());
            if (next.isGone()) doom(key, next.facts().id());
        } else if (next.isGone()) {
            DELETED_STAYS_DELETED.require(
                    doomed.contains(key + next.facts().id()), "nobody destroyed %s, and it is gone", key);
            deleted.add(key + next.facts().id());
        } else {
            DELETED_STAYS_DELETED.require(!deleted.contains(key + facts.id()), "%s came back after its delete", key);
        }
        if (old != null && !old.isGone()) old.facts().items().forEach(item -> count(item, -1));
        facts.items().forEach(item -> count(item, 1));
        String carrier = record.getEntity().getLocation().getCarrier();
        if (carrier.isEmpty() || record.getChange() == Change.DELETED) {
            carrierOf.remove(key);
        } else {
            carrierOf.put(key, carrier);
        }
        if (record.getEntity().getWreck()) world.meet(HardCase.CARRIER_DESTROYED);
        if (record.getChange() == Change.HANDED_OVER && record.getHolder() == 0)
            world.meet(HardCase.HANDOVER_TO_THE_DEAD);
    }

    private void checkSuccession(String key, Known old, EntityRecord record, Facts facts) {
        EntityRecord before = old.record();
        boolean newHolder = record.getHolder() != 0 && record.getHolder() != before.getHolder();
        ONE_WRITER.require(
                record.getEpoch() >= before.getEpoch() + (newHolder ? 1 : 0),
                "%s went from epoch %d to %d with the change %s",
                key,
                before.getEpoch(),
                record.getEpoch(),
                record.getChange());
        boolean wasHeld = before.getHolder() != 0 && fencedAtNanos(key, before.getHolder()) == null;
        ONE_WRITER.require(!wasHeld || before.getHolder() == sender, "%s was taken from a live holder", key);
        if (old.isGone() && !facts.equals(Facts.NONE)) world.meet(HardCase.KEY_USED_AGAIN);
        if (!old.isGone() && !facts.equals(Facts.NONE)) {
            NOTHING_ACKNOWLEDGED_IS_LOST.require(
                    facts.id() == old.facts().id()
                            && facts.stamp() >= old.facts().stamp(),
                    "%s went back from %s to %s",
                    key,
                    old.facts(),
                    facts);
        }
    }

    @Override
    public void onReply(long receiver, Reply reply) {
        instances.onReply(receiver, reply);
        messages.onReply(reply.getBody());
        claims.onReply(receiver, reply);
        Object body = reply.getBody();
        world.trace("reply to", receiver, body.getClass().getSimpleName(), reply);
        if (tools.senders.contains(receiver)) return;
        if (body instanceof Refused refused) {
            ONE_WRITER.require(refused.getCause() == Refusal.FENCED, "a live worker's write was refused: %s", refused);
            world.meet(HardCase.LATE_WRITE_REFUSED);
        } else if (body instanceof Delivery delivery) {
            if (world.isOld(receiver)) {
                boolean newer = StateBlob.parse(StateBlob.bytesOf(
                                delivery.getGrant().getEntity().getState()))
                        .containsKey(StateBlob.VERSION_ENTRY);
                NOTHING_IS_STRANDED.require(
                        !newer,
                        "%s was handed to a build that cannot read it",
                        delivery.getGrant().getKey());
                if (!world.isOld(delivery.getSource())) world.meet(HardCase.HANDOVER_TO_AN_OLDER_BUILD);
            }
            deliveries.put(
                    receiver
                            + delivery.getGrant().getKey()
                            + delivery.getGrant().getEpoch(),
                    delivery);
            world.meet(delivery.getParcel().getSize() > 1 ? HardCase.GROUP_HANDOVER : HardCase.HANDOVER);
        } else if (body instanceof ReleaseWanted wanted) {
            // With several claimants, any that can read it is cause enough.
            claimants.merge(
                    wanted.getKey() + wanted.getEpoch(),
                    wanted.getClaimant(),
                    (one, other) -> world.isOld(one) ? other : one);
            world.meet(HardCase.RELEASE_ON_REQUEST);
        } else if (body instanceof ClaimAgain) {
            world.meet(HardCase.CLAIM_AGAIN);
        } else if (body instanceof Page page && !page.getAfter().isEmpty()) {
            world.meet(HardCase.CLAIM_IN_PAGES);
        }
    }

    @Override
    public void onCommit(int partition) {
        if (!isSettled() || tools.isMidRollback()) return;
        notOnce.forEach(item -> ALL_OR_NOTHING.require(
                copies.getOrDefault(item, 0) == 0 && tools.mayBeUndone(item),
                "item %d exists %d times",
                item,
                copies.get(item)));
        carrierOf.forEach((key, carrier) -> {
            Known outer = known.get(carrier);
            NOTHING_IS_STRANDED.require(
                    outer != null && outer.record().getChange() != Change.DELETED,
                    "%s is aboard %s, which has no record",
                    key,
                    carrier);
            String at = carrier;
            for (int depth = 0; at != null && depth < carrierOf.size(); depth++) at = carrierOf.get(at);
            NOTHING_IS_STRANDED.require(at == null, "%s is aboard carriers that are aboard each other", key);
        });
    }

    @Override
    public void onHeartbeat(Heartbeat heartbeat) {
        world.lifelines.onHeartbeat(heartbeat.getIncarnation());
    }

    @Override
    public void onAssignment(String key, @Nullable Assignment value) {
        world.trace("assignment", key, value == null ? "retired" : value.getBody());
        if (value != null && value.getBody() instanceof Member member) world.lifelines.onMember(member);
        if (value != null && value.getBody() instanceof Parked) world.meet(HardCase.CONTAINER_PARKED);
        if (value == null && key.startsWith(Topics.LEASE_PREFIX)) world.meet(HardCase.CHUNK_RETIRED);
        if (value != null && value.getBody() instanceof Lease lease && lease.getEpoch() > leaseEpoch) {
            leaseEpoch = lease.getEpoch();
            leasedAtNanos.put(lease.getContainer().getId(), world.timeline.elapsedNanos());
        }
    }

    /** The store and the published versions must both agree with a second judging of the log. */
    void checkReplay() {
        Map<String, EntityRecord> replayed = instances.replay();
        List<StoredMessage> kept = replayed.entrySet().stream()
                .filter(one -> MessageRecords.isKey(one.getKey()))
                .map(one -> MessageRecords.messageOf(one.getValue().getEntity()))
                .toList();
        VERDICTS_FOLLOW_FROM_THE_LOG.require(
                kept.equals(world.mesh.storeService().messages()), "a replay has other messages");
        replayed.keySet().removeIf(MessageRecords::isKey);
        VERDICTS_FOLLOW_FROM_THE_LOG.require(replayed.keySet().equals(known.keySet()), "a replay has other keys");
        replayed.forEach((key, record) -> VERDICTS_FOLLOW_FROM_THE_LOG.require(
                record.equals(requireNonNull(known.get(key)).record())
                        && (record.getChange() == Change.DELETED
                                || record.equals(world.mesh.storeService().record(key))),
                "a replay gives another record of %s",
                key));
    }

    private void count(int item, int change) {
        if (copies.merge(item, change, Integer::sum) == 1) {
            notOnce.remove(item);
        } else {
            notOnce.add(item);
        }
    }
}
