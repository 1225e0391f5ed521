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

    private final AssignmentTable book;
    private final OrchestratorSettings settings;
    private final InvalidTelemetry nonsense;
    private final Schemas schemas;
    private final Parking parking;
    private final Map<Long, Heartbeat> strangers = new LinkedHashMap<>();
    private final Map<String, Long> admittedNanos = new HashMap<>();

    /** Since when workers have been joining without a pause. */
    long firstJoinNanos;

    long lastJoinNanos;

    Membership(AssignmentTable book, OrchestratorSettings settings, InvalidTelemetry nonsense, Schemas schemas, Parking parking) {
        this.schemas = schemas;
        this.parking = parking;
        this.book = book;
        this.settings = settings;
        this.nonsense = nonsense;
    }

    /** Repeats the fences that an earlier leader left unfinished. */
    void begin() {
        firstJoinNanos = book.nowNanos;
        lastJoinNanos = book.nowNanos - PlanExecutor.GATHERING_PAUSE_NANOS;
        book.dying.forEach(life -> book.start(new Decisions.FenceStep(life.incarnation)));
    }

    /** Notes the heartbeat of an incarnation that the book lacks. */
    void knock(Heartbeat heartbeat) {
        if (strangers.size() < Snapshot.MAX_WORKERS) strangers.put(heartbeat.getIncarnation(), heartbeat);
    }

    /** While a clear runs, those who knock are not answered, and knock again. */
    void decide(boolean admitting) {
        if (admitting) strangers.values().forEach(this::answer);
        strangers.clear();
        for (IncarnationState life : List.copyOf(book.active.values())) {
            if (life.phase == Phase.LEFT && !life.failure.isEmpty()) {
                condemnCrashed(life, "its game failed with " + life.failure, false);
            } else if (life.phase == Phase.LEFT) {
                if (life.doubtedSinceNanos == null
                        || book.nowNanos - life.doubtedSinceNanos >= Farewells.DOUBT.toNanos())
                    condemn(life, Orchestrator.LEFT, false);
            } else if (life.isLeaving() && !life.member.getLeaving()) {
                Member leaving = changed(life.member, MemberState.ACTIVE, false, "it is draining");
                leaving.setLeaving(true);
                book.write(leaving);
            }
        }
    }

    private void answer(Heartbeat heartbeat) {
        String worker = heartbeat.getWorker();
        IncarnationState rival = book.active.get(worker);
        Long lastAdmitted = admittedNanos.get(worker);
        if (heartbeat.getPhase() == Phase.LEFT) return;
        if (heartbeat.getPhase() != Phase.JOINING) {
            book.write(member(heartbeat, MemberState.DYING, rival != null, "the mesh does not know this incarnation"));
            book.start(new Decisions.FenceStep(heartbeat.getIncarnation()));
        } else if (rival != null
                && heartbeat.getPredecessor() != 0
                && heartbeat.getPredecessor() != rival.incarnation) {
            book.write(member(heartbeat, MemberState.DEAD, true, "another process has its worker id"));
        } else if (rival == null && book.active.size() >= Snapshot.MAX_WORKERS) {
            nonsense.count(worker, "the mesh has as many workers as it may");
        } else if (lastAdmitted != null && lastAdmitted == book.nowNanos) {
            nonsense.count(worker, "several incarnations of one worker joined at once");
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
            book.write(refused);
            return;
        }
        if (rival != null) replace(rival, newProcess);
        parking.joining(heartbeat);
        String drain = Keys.DRAIN + heartbeat.getWorker();
        if (newProcess && book.has(drain)) book.write(drain, null);
        schemas.publish(build);
        Member member = member(heartbeat, MemberState.ACTIVE, false, newProcess ? "it joined" : "it joined again");
        member.setSchemas(build.stream().map(StateSchema::fingerprint).toList());
        book.write(member);
        admittedNanos.put(heartbeat.getWorker(), book.nowNanos);
        if (book.nowNanos - lastJoinNanos >= PlanExecutor.GATHERING_PAUSE_NANOS) firstJoinNanos = book.nowNanos;
        lastJoinNanos = book.nowNanos;
        book.unsettled = true;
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

    void condemnCrashed(IncarnationState life, String reason, boolean replaced) {
        parking.died(life, reason);
        condemn(life, reason, replaced);
    }

    void condemn(IncarnationState life, String reason, boolean replaced) {
        if (life.phase != Phase.LEFT || !life.failure.isEmpty()) {
            book.totals.deaths++;
            book.recoveries.begin(life);
        }
        book.write(changed(life.member, MemberState.DYING, replaced, reason));
        book.start(new Decisions.FenceStep(life.incarnation));
    }

    /** Says whether the incarnation was dying. */
    boolean bury(long incarnation) {
        IncarnationState life = book.lives.get(incarnation);
        if (life == null || !life.is(MemberState.DYING)) return false;
        book.totals.fences++;
        book.write(changed(life.member, MemberState.DEAD, life.member.getReplaced(), life.member.getReason()));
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
        int excess = book.lives.size() - book.active.size() - MAX_REMEMBERED;
        for (IncarnationState life : List.copyOf(book.lives.values())) {
            boolean quiet = book.nowNanos - life.heardNanos
                    > 10 * settings.workerTimeout().toNanos();
            if (life.is(MemberState.DEAD)
                    && quiet
                    && (excess > 0 || book.nowNanos - life.heardNanos > REMEMBERED_NANOS)) {
                book.write(Keys.member(life.incarnation), null);
                excess--;
            }
        }
    }
}
