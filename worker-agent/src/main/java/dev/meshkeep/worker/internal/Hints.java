package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.worker.Cohesion;
import dev.meshkeep.worker.Hold;
import java.time.Duration;
import java.util.List;

/** Cohesion groups and holds: what a game tells the planner about entities and containers that it has. */
final class Hints {
    private Hints() {}

    static void joinGroup(Life life, Tracked entity, long group) {
        Limits.checkUint32("cohesion group", group);
        long old = entity.group;
        if (old == group) return;
        life.roster.setGroup(entity, group);
        life.reporter.reportSoon();
        if (old != 0) life.departures.groupShrank(old);
        if (old != 0 && group == 0) life.departures.reconsiderIfAway(entity);
    }

    static Cohesion keepTogether(Life life, List<Tracked> members) {
        // From the upper half, which leaves the small numbers to games that choose their own.
        long group = life.network.random().nextLong(1L << 31, Limits.MAX_UINT32);
        members.forEach(member -> joinGroup(life, member, group));
        return new Cohesion() {
            @Override
            public long group() {
                return group;
            }

            @Override
            public void close() {
                life.guard.check();
                List.copyOf(life.roster.inGroup(group)).forEach(member -> joinGroup(life, member, 0));
            }
        };
    }

    static boolean areTogether(Roster roster, Tracked first, Tracked second) {
        String container = roster.containerOf(first);
        return (first.group != 0 && first.group == second.group)
                || roster.rootOf(first).equals(roster.rootOf(second))
                || (!container.isEmpty() && container.equals(roster.containerOf(second)));
    }

    static Hold hold(Life life, LeasedContainer container, Duration time, String reason) {
        if (time.isNegative()) throw new IllegalArgumentException("a hold cannot last " + time);
        container.holdReason = Limits.checkText("reason", reason);
        long nanos = (time.compareTo(Hold.MAX) > 0 ? Hold.MAX : time).toNanos();
        container.holdEndsNanos =
                life.network.nanoTime() + (nanos == 0 ? 0 : Math.max(nanos, container.holdLeftNanos()));
        life.reporter.reportSoon();
        return new Hold() {
            @Override
            public Duration remaining() {
                return Duration.ofNanos(container.holdLeftNanos());
            }

            @Override
            public void close() {
                life.guard.check();
                container.holdEndsNanos = life.nowNanos;
                life.reporter.reportSoon();
            }
        };
    }
}
