package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.schemas.Farewells;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.state.StateSchema;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Admits incarnations, and takes them through DYING and their fence to DEAD. */
final class Membership {
    private static final long REMEMBERED_NANOS = Duration.ofDays(1).toNanos();
    private static final int MAX_REMEMBERED = 10_000;

    private final AssignmentTable table;
    private final OrchestratorSettings settings;
    private final InvalidTelemetry invalid;
    private final Schemas schemas;
    private final Parking parking;
    private final Map<Long, Heartbeat> strangers = new LinkedHashMap<>();
    private final Map<String, Long> admittedNanos = new HashMap<>();

    /** Since when workers have been joining without a pause. */
    long firstJoinNanos;

    long lastJoinNanos;

    Membership(
            AssignmentTable table,
            OrchestratorSettings settings,
            InvalidTelemetry invalid,
            Schemas schemas,
            Parking parking) {
        this.schemas = schemas;
        this.parking = parking;
        this.table = table;
        this.settings = settings;
        this.invalid = invalid;
    }

    /** Repeats the fences that an earlier leader left unfinished. */
    void begin() {
        firstJoinNanos = table.nowNanos;
        lastJoinNanos = table.nowNanos - PlanExecutor.GATHERING_PAUSE_NANOS;
        table.dying.forEach(incarnationState -> table.start(new Decisions.FenceStep(incarnationState.incarnation)));
    }

    /** Notes the heartbeat of an incarnation that the table lacks. */
    void knock(Heartbeat heartbeat) {
        if (strangers.size() < Snapshot.MAX_WORKERS) strangers.put(heartbeat.getIncarnation(), heartbeat);
    }

    /** While a clear runs, those who knock are not answered, and knock again. */
    void decide(boolean admitting) {
        if (admitting) strangers.values().forEach(this::answer);
        strangers.clear();
        for (IncarnationState incarnationState : List.copyOf(table.active.values())) {
            if (incarnationState.phase == Phase.LEFT && !incarnationState.failure.isEmpty()) {
                condemnCrashed(incarnationState, "its game failed with " + incarnationState.failure, false);
            } else if (incarnationState.phase == Phase.LEFT) {
                if (incarnationState.doubtedSinceNanos == null
                        || table.nowNanos - incarnationState.doubtedSinceNanos >= Farewells.DOUBT.toNanos())
                    condemn(incarnationState, Orchestrator.LEFT, false);
            } else if (incarnationState.isLeaving() && !incarnationState.member.getLeaving()) {
                Member leaving = changed(incarnationState.member, MemberState.ACTIVE, false, "it is draining");
                leaving.setLeaving(true);
                table.write(leaving);
            }
        }
    }

    private void answer(Heartbeat heartbeat) {
        String worker = heartbeat.getWorker();
        IncarnationState rival = table.active.get(worker);
        Long lastAdmitted = admittedNanos.get(worker);
        if (heartbeat.getPhase() == Phase.LEFT) return;
        if (heartbeat.getPhase() != Phase.JOINING) {
            table.write(member(heartbeat, MemberState.DYING, rival != null, "the mesh does not know this incarnation"));
            table.start(new Decisions.FenceStep(heartbeat.getIncarnation()));
        } else if (rival != null
                && heartbeat.getPredecessor() != 0
                && heartbeat.getPredecessor() != rival.incarnation) {
            table.write(member(heartbeat, MemberState.DEAD, true, "another process has its worker id"));
        } else if (rival == null && table.active.size() >= Snapshot.MAX_WORKERS) {
            invalid.count(worker, "the mesh has as many workers as it may");
        } else if (lastAdmitted != null && lastAdmitted == table.nowNanos) {
            invalid.count(worker, "several incarnations of one worker joined at once");
        } else {
            admit(heartbeat, rival);
        }
    }

    private void admit(Heartbeat heartbeat, @Nullable IncarnationState rival) {
        boolean newProcess = heartbeat.getPredecessor() == 0;
        List<StateSchema> build = schemas.declaredBy(heartbeat);
        Optional<String> objection = schemas.objection(build);
        if (objection.isPresent()) {
            Member refused = member(heartbeat, MemberState.DEAD, true, objection.get());
            refused.setIncompatible(true);
            table.write(refused);
            return;
        }
        if (rival != null) replace(rival, newProcess);
        parking.joining(heartbeat);
        String drain = Keys.DRAIN + heartbeat.getWorker();
        if (newProcess && table.has(drain)) table.write(drain, null);
        schemas.publish(build);
        Member member = member(heartbeat, MemberState.ACTIVE, false, newProcess ? "it joined" : "it joined again");
        member.setSchemas(build.stream().map(StateSchema::fingerprint).toList());
        table.write(member);
        admittedNanos.put(heartbeat.getWorker(), table.nowNanos);
        if (table.nowNanos - lastJoinNanos >= PlanExecutor.GATHERING_PAUSE_NANOS) firstJoinNanos = table.nowNanos;
        lastJoinNanos = table.nowNanos;
        table.unsettled = true;
    }

    private void replace(IncarnationState rival, boolean byNewProcess) {
        if (!byNewProcess) {
            condemn(rival, "it joined again", true);
        } else if (rival.phase == Phase.LEFT && rival.failure.isEmpty()) {
            condemn(rival, Orchestrator.LEFT, true);
        } else {
            condemnCrashed(rival, "a new process took its worker id", true);
        }
    }

    private Member member(Heartbeat heartbeat, MemberState state, boolean replaced, String reason) {
        return new Member(
                heartbeat.getWorker(),
                heartbeat.getIncarnation(),
                state,
                heartbeat.getAddress(),
                replaced,
                reason,
                settings.partitions(),
                settings.workerTimeout().toMillis(),
                settings.maxStateBytes(),
                List.of(),
                heartbeat.getBuild(),
                false,
                false);
    }

    void condemnCrashed(IncarnationState incarnationState, String reason, boolean replaced) {
        parking.died(incarnationState, reason);
        condemn(incarnationState, reason, replaced);
    }

    void condemn(IncarnationState incarnationState, String reason, boolean replaced) {
        if (incarnationState.phase != Phase.LEFT || !incarnationState.failure.isEmpty()) {
            table.totals.deaths++;
            table.recoveries.begin(incarnationState);
        }
        table.write(changed(incarnationState.member, MemberState.DYING, replaced, reason));
        table.start(new Decisions.FenceStep(incarnationState.incarnation));
    }

    /** Says whether the incarnation was dying. */
    boolean bury(long incarnation) {
        IncarnationState incarnationState = table.incarnationStates.get(incarnation);
        if (incarnationState == null || !incarnationState.is(MemberState.DYING)) return false;
        table.totals.fences++;
        table.write(changed(
                incarnationState.member,
                MemberState.DEAD,
                incarnationState.member.getReplaced(),
                incarnationState.member.getReason()));
        return true;
    }

    private static Member changed(Member was, MemberState state, boolean replaced, String reason) {
        return new Member(
                was.getWorker(),
                was.getIncarnation(),
                state,
                was.getAddress(),
                replaced,
                reason,
                was.getPartitions(),
                was.getTimeoutMs(),
                was.getMaxStateBytes(),
                state == MemberState.ACTIVE ? was.getSchemas() : List.of(),
                was.getBuild(),
                was.getLeaving(),
                false);
    }

    /** Forgets the long dead, but none that is still heard. */
    void tidy() {
        admittedNanos.clear();
        int excess = table.incarnationStates.size() - table.active.size() - MAX_REMEMBERED;
        for (IncarnationState incarnationState : List.copyOf(table.incarnationStates.values())) {
            boolean quiet = table.nowNanos - incarnationState.heardNanos
                    > 10 * settings.workerTimeout().toNanos();
            if (incarnationState.is(MemberState.DEAD)
                    && quiet
                    && (excess > 0 || table.nowNanos - incarnationState.heardNanos > REMEMBERED_NANOS)) {
                table.write(Keys.member(incarnationState.incarnation), null);
                excess--;
            }
        }
    }
}
