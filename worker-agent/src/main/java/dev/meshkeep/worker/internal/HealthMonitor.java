package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.WorkerStats;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells the game of its worker's health, and keeps the figures that any thread may read. */
final class HealthMonitor {
    private static final long EVERY_NANOS = 1_000_000_000;
    private static final Health NOT_A_MEMBER = new Health(false, true, false, Duration.ZERO, Duration.ZERO, 0);

    private final AgentContext context;
    private volatile WorkerStats stats;
    private long toldNanos;

    HealthMonitor(AgentContext context) {
        this.context = context;
        stats = context.counters().stats(NOT_A_MEMBER, 0, 0);
        toldNanos = context.network().nanoTime();
    }

    static Health healthOf(@Nullable Incarnation current) {
        return current == null ? NOT_A_MEMBER : current.health();
    }

    WorkerStats stats() {
        return stats;
    }

    void tellIfDue(@Nullable Incarnation current, long nowNanos) {
        Health told = stats.health();
        boolean unchanged = current == null
                ? !told.isMember()
                : told.isMember()
                        && told.isCutOff() == current.backlog.isCutOff()
                        && told.hasRoom() == current.backlog.hasRoom();
        if (unchanged && nowNanos - toldNanos < EVERY_NANOS) return;
        toldNanos = nowNanos;
        Health health = healthOf(current);
        stats = current == null
                ? context.counters().stats(health, 0, 0)
                : context.counters()
                        .stats(
                                health,
                                current.roster.all().size(),
                                current.leaseTable.all().size());
        context.announcer().tell("onHealth", game -> game.onHealth(health));
        context.callbacks().run();
    }
}
