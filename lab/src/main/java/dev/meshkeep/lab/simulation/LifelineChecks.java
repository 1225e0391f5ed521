package dev.meshkeep.lab.simulation;

import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.worker.link.Link;
import java.util.HashMap;
import java.util.Map;

/** A cut lifeline may hasten the death of a worker that has fallen silent, and must end none that goes on beating. */
final class LifelineChecks {
    private static final long TWO_HEARTBEATS_NANOS = 2 * Link.HEARTBEAT_EVERY.toNanos();

    private final World world;
    private final Map<Long, Long> lastBeatNanos = new HashMap<>();
    /** The incarnations whose lifeline was cut, and whether each has missed two heartbeats since. */
    private final Map<Long, Boolean> missedSinceCut = new HashMap<>();

    LifelineChecks(World world) {
        this.world = world;
    }

    void cut(long incarnation) {
        missedSinceCut.putIfAbsent(incarnation, false);
    }

    void onHeartbeat(long incarnation) {
        missedSinceCut.computeIfPresent(incarnation, (same, missed) -> missed || isSilent(incarnation));
        lastBeatNanos.put(incarnation, world.timeline.elapsedNanos());
    }

    void onMember(Member member) {
        if (member.getState() != MemberState.DYING || !member.getReason().equals(Orchestrator.CRASHED)) return;
        Boolean missed = missedSinceCut.get(member.getIncarnation());
        Guarantee.DAMAGE_STAYS_WHERE_IT_BEGAN.require(
                missed != null && (missed || isSilent(member.getIncarnation())),
                "%s was taken for crashed, and had not missed two heartbeats since a cut",
                member.getWorker());
        world.meet(HardCase.CRASH_NOTICED_BY_LIFELINE);
    }

    private boolean isSilent(long incarnation) {
        return world.timeline.elapsedNanos() - lastBeatNanos.getOrDefault(incarnation, 0L) >= TWO_HEARTBEATS_NANOS;
    }
}
