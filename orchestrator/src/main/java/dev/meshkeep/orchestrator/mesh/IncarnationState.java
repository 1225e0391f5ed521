package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateSchema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One incarnation: its last committed record, and what its telemetry has said. */
final class IncarnationState {
    static final int UNHEARD = -1;

    final long incarnation;
    final String worker;
    /** Its build's schemas, by the type names that they answer to. Null until they are needed. */
    private @Nullable Map<String, StateSchema> types;

    /** The logins that were sent to it since the report of this time. */
    private int routed;

    private long routedSinceNanos;

    Member member;
    /** When its record was last written, in Unix milliseconds. */
    long changedAtMs;

    Phase phase = Phase.RUNNING;
    double capacity = 1;

    /** What its game threw, if it has left for that. */
    String failure = "";

    /** Since when it has left, while it may still turn out that its game failed. */
    @Nullable
    Long doubtedSinceNanos;

    /** The telemetry partition on which it was last heard. */
    int partition = UNHEARD;

    long heardNanos;
    /** Until this instance has heard it, {@link #heardNanos} is only when it learnt of it. */
    boolean everHeard;
    /** Like {@link #heardNanos}, but moved forward by the time in which the orchestrator could not have heard it. */
    long silentSinceNanos;
    /** Silent for half the timeout: it gets nothing new, and cannot take over from another. */
    boolean suspect;

    long secondStartNanos;
    int heartbeatsThisSecond;

    /** The newest report, until it is taken in. */
    @Nullable
    Report unread;
    /** The newest report that was taken in, without its invalid telemetry. */
    @Nullable
    Report report;

    long reportNanos;
    int reports;
    /** How many containers it has lately asked for that were new. */
    int opened;

    /** A tick sample has come that the load model has not had. */
    boolean sampled;

    double lastUtilization = -1;
    double tickMs = -1;
    /** Its latest utilization samples, the oldest first. */
    final Deque<Double> history = new ArrayDeque<>();

    /** The containers that its newest report calls not ready. */
    Set<String> restoring = Set.of();

    final Set<LeaseState> owns = new LinkedHashSet<>();
    final Set<LeaseState> drains = new LinkedHashSet<>();

    IncarnationState(Member member, long nowNanos) {
        this.member = member;
        incarnation = member.getIncarnation();
        worker = member.getWorker();
        heardNanos = nowNanos;
        silentSinceNanos = nowNanos;
        secondStartNanos = nowNanos;
    }

    boolean is(MemberState state) {
        return member.getState() == state;
    }

    /** Whether it has reported a container that it owns as ready. */
    boolean hasRestored(LeaseState leaseState) {
        return report != null
                && report.getLeaseEpochSeen() >= leaseState.lease.getEpoch()
                && !restoring.contains(leaseState.id);
    }

    /** The newest report, taken in or not. */
    @Nullable
    Report lastWords() {
        return unread == null ? report : unread;
    }

    Map<String, StateSchema> types(SchemaCatalog catalog) {
        if (types == null) types = catalog.byTypeName(member.getSchemas());
        return types;
    }

    void expectLogin() {
        routed = routedSinceNanos == reportNanos ? routed + 1 : 1;
        routedSinceNanos = reportNanos;
    }

    long expectedEntities() {
        return (report == null ? 0L : report.getEntities()) + (routedSinceNanos == reportNanos ? routed : 0);
    }

    /** Long before it is a suspect, people should know. */
    boolean isSilent(long nowNanos) {
        return suspect || nowNanos - heardNanos > member.getTimeoutMs() * 1_000_000 / 3;
    }

    boolean isLeaving() {
        return phase == Phase.DRAINING || phase == Phase.LEFT;
    }

    /** Whether it could take a container now. */
    boolean canTake() {
        return is(MemberState.ACTIVE) && !suspect && !isLeaving();
    }
}
