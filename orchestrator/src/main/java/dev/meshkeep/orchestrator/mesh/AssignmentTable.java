package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Holds;
import dev.meshkeep.orchestrator.planner.LoadModel;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.LeaseEpoch;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.state.SchemaCatalog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the assignments topic holds. Records alone change it, whether they are replayed or newly decided, so a successor
 * rebuilds the same table.
 */
final class AssignmentTable {
    private static final int MOVES_KEPT = 500;

    final Map<Long, IncarnationState> incarnationStates = new LinkedHashMap<>();
    /** The active incarnation of each worker id. */
    final Map<String, IncarnationState> active = new TreeMap<>();

    final Set<IncarnationState> dying = new LinkedHashSet<>();
    final Map<String, LeaseState> leaseStates = new LinkedHashMap<>();
    /** The latest changes of owner, the newest first. */
    final Deque<MeshView.MoveRow> moves = new ArrayDeque<>();

    long leaseEpoch;

    final SchemaCatalog catalog = new SchemaCatalog();

    /** What telemetry says of the active workers, which ends with them. */
    final LoadModel loads = new LoadModel();

    final Holds holds = new Holds();
    final Totals totals = new Totals();
    final Recoveries recoveries = new Recoveries(this);

    /** Something happened that a plan should answer soon. */
    boolean unsettled;

    /** Counts the changes of members, after which other workers may be fit for a container. */
    long memberChanges;

    long nowNanos;
    long wallMs;

    private final TreeMap<String, Assignment> others = new TreeMap<>();
    private final List<Decisions.Entry> entries = new ArrayList<>();
    private final List<Decisions.Step> steps = new ArrayList<>();

    void write(String key, @Nullable Object body) {
        Assignment value = body == null ? null : new Assignment(wallMs, body);
        entries.add(new Decisions.Entry(key, value));
        apply(key, value);
    }

    void write(Lease lease) {
        write(Keys.lease(lease.getContainer().getId()), lease);
    }

    void write(Member member) {
        write(Keys.member(member.getIncarnation()), member);
    }

    void start(Decisions.Step step) {
        steps.add(step);
    }

    Decisions take() {
        Decisions decisions = new Decisions(List.copyOf(entries), List.copyOf(steps));
        entries.clear();
        steps.clear();
        return decisions;
    }

    /** The body under a key that is neither a lease's nor a member's. */
    <T> @Nullable T find(String key, Class<T> type) {
        Assignment value = others.get(key);
        return value != null && type.isInstance(value.getBody()) ? type.cast(value.getBody()) : null;
    }

    boolean has(String key) {
        return others.containsKey(key);
    }

    /** A copy of the records under a prefix, in the order of their keys. */
    Map<String, Assignment> under(String prefix) {
        return new TreeMap<>(others.subMap(prefix, prefix.substring(0, prefix.length() - 1) + (char) ('/' + 1)));
    }

    <T> List<T> under(String prefix, Class<T> type) {
        return under(prefix).values().stream()
                .map(Assignment::getBody)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** The incarnation, unless it has been fenced. */
    @Nullable
    IncarnationState unfenced(long incarnation) {
        IncarnationState incarnationState = incarnationStates.get(incarnation);
        return incarnationState == null || incarnationState.is(MemberState.DEAD) ? null : incarnationState;
    }

    void apply(String key, @Nullable Assignment value) {
        if (value != null && value.getBody() instanceof Lease lease) {
            if (lease.getEpoch() > leaseEpoch
                    && lease.getOwner() != 0
                    && !lease.getFrom().isEmpty()) {
                moves.push(new MeshView.MoveRow(
                        lease.getContainer().getId(),
                        lease.getFrom(),
                        lease.getWorker(),
                        lease.getReason(),
                        value.getAt()));
                if (moves.size() > MOVES_KEPT) moves.removeLast();
            }
            apply(lease);
        } else if (value != null && value.getBody() instanceof Member member) {
            apply(member, value.getAt());
        } else if (value != null) {
            if (value.getBody() instanceof LeaseEpoch highest) leaseEpoch = Math.max(leaseEpoch, highest.getEpoch());
            catalog.apply(value.getBody());
            others.put(key, value);
        } else if (key.startsWith(Topics.LEASE_PREFIX)) {
            LeaseState gone = leaseStates.remove(key.substring(Topics.LEASE_PREFIX.length()));
            if (gone != null) {
                unlink(gone);
                loads.forgetContainer(gone.id);
            }
        } else if (key.matches(Topics.MEMBER_PREFIX + "\\p{XDigit}{16}")) {
            IncarnationState gone = incarnationStates.remove(
                    HexFormat.fromHexDigitsToLong(key.substring(Topics.MEMBER_PREFIX.length())));
            if (gone != null) unlist(gone);
        } else {
            others.remove(key);
        }
        unsettled |= Keys.isOrder(key);
    }

    private void apply(Member member, long atMs) {
        IncarnationState incarnationState = incarnationStates.get(member.getIncarnation());
        if (incarnationState == null) {
            incarnationState = new IncarnationState(member, nowNanos);
            incarnationStates.put(incarnationState.incarnation, incarnationState);
            // Compaction can leave a lease ahead of its owner's record, which is then that of a drain or a death.
            if (member.getState() == MemberState.DYING || member.getLeaving())
                leaseStates.values().forEach(this::link);
        }
        incarnationState.member = member;
        memberChanges++;
        incarnationState.changedAtMs = atMs;
        unlist(incarnationState);
        switch (member.getState()) {
            case ACTIVE -> active.put(incarnationState.worker, incarnationState);
            case DYING -> dying.add(incarnationState);
            case DEAD -> incarnationState.report = null;
        }
    }

    private void unlist(IncarnationState incarnationState) {
        if (active.remove(incarnationState.worker, incarnationState)) {
            loads.forgetWorker(incarnationState.worker);
            holds.forget(incarnationState.worker);
        }
        dying.remove(incarnationState);
    }

    private void apply(Lease lease) {
        LeaseState leaseState = leaseStates.computeIfAbsent(lease.getContainer().getId(), id -> new LeaseState(lease));
        if (!leaseState.lease.getContainer().equals(lease.getContainer()))
            leaseState.shape = LeaseState.shapeOf(lease.getContainer());
        if (leaseState.lease.getDrainingFrom() != lease.getDrainingFrom()) {
            leaseState.drainBeganNanos = nowNanos;
            leaseState.drainSpentNanos = 0;
        }
        unlink(leaseState);
        leaseState.lease = lease;
        link(leaseState);
        leaseEpoch = Math.max(leaseEpoch, lease.getEpoch());
    }

    private void link(LeaseState leaseState) {
        IncarnationState owner = incarnationStates.get(leaseState.lease.getOwner());
        IncarnationState source = incarnationStates.get(leaseState.lease.getDrainingFrom());
        if (owner != null) owner.owns.add(leaseState);
        if (source != null) source.drains.add(leaseState);
    }

    private void unlink(LeaseState leaseState) {
        IncarnationState owner = incarnationStates.get(leaseState.lease.getOwner());
        IncarnationState source = incarnationStates.get(leaseState.lease.getDrainingFrom());
        if (owner != null) owner.owns.remove(leaseState);
        if (source != null) source.drains.remove(leaseState);
    }
}
