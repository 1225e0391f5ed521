package dev.meshkeep.worker.internal.placing;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.worker.Cohesion;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.ThreadGuard;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import java.util.List;
import java.util.random.RandomGenerator;

/** Cohesion groups: the entities that are handed over whole. */
public final class Groups {
    private final Roster roster;
    private final ReportTrigger reportTrigger;
    private final Strays strays;
    private final ThreadGuard guard;
    private final RandomGenerator random;

    public Groups(
            Roster roster, ReportTrigger reportTrigger, Strays strays, ThreadGuard guard, RandomGenerator random) {
        this.roster = roster;
        this.reportTrigger = reportTrigger;
        this.strays = strays;
        this.guard = guard;
        this.random = random;
    }

    public void join(HeldEntity entity, long group) {
        Limits.checkUint32("cohesion group", group);
        long old = entity.group();
        if (old == group) return;
        roster.setGroup(entity, group);
        reportTrigger.reportSoon();
        if (old != 0) strays.groupShrank(old);
        if (old != 0 && group == 0) strays.reconsiderIfAway(entity);
    }

    public Cohesion keepTogether(List<HeldEntity> members) {
        // From the upper half, which leaves the small numbers to games that choose their own.
        long group = random.nextLong(1L << 31, Limits.MAX_UINT32);
        members.forEach(member -> join(member, group));
        return new Cohesion() {
            @Override
            public long group() {
                return group;
            }

            @Override
            public void close() {
                guard.check();
                List.copyOf(roster.inGroup(group)).forEach(member -> join(member, 0));
            }
        };
    }

    public static boolean areTogether(Roster roster, HeldEntity first, HeldEntity second) {
        String container = roster.containerOf(first);
        return (first.group() != 0 && first.group() == second.group())
                || roster.rootOf(first).equals(roster.rootOf(second))
                || (!container.isEmpty() && container.equals(roster.containerOf(second)));
    }
}
