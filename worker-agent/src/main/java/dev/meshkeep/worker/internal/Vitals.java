package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.WorkerStats;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells the game of its worker's health, and keeps the figures that any thread may read. */
final class Vitals {
    private static final long EVERY_NANOS = 1_000_000_000;
    private static final Health NOT_A_MEMBER = new Health(false, true, false, Duration.ZERO, Duration.ZERO, 0);

    private final Surroundings around;
    private volatile WorkerStats stats;
    private long toldNanos;

    Vitals(Surroundings around) {
        this.around = around;
        stats = around.counters().stats(NOT_A_MEMBER, 0, 0);
        toldNanos = around.network().nanoTime();
    }

    static Health healthOf(@Nullable Life life) {
        return life == null ? NOT_A_MEMBER : life.health();
    }

    WorkerStats stats() {
        return stats;
    }

    void tellIfDue(@Nullable Life life, long nowNanos) {
        Health told = stats.health();
        boolean unchanged = life == null
                ? !told.isMember()
                : told.isMember() && told.isCutOff() == life.isCutOff() && told.hasRoom() == life.hasRoom();
        if (unchanged && nowNanos - toldNanos < EVERY_NANOS) return;
        toldNanos = nowNanos;
        Health health = healthOf(life);
        stats = life == null
                ? around.counters().stats(health, 0, 0)
                : around.counters()
                        .stats(
                                health,
                                life.roster.all().size(),
                                life.leases.all().size());
        around.announcer().tell("onHealth", game -> game.onHealth(health));
        around.callbacks().run();
    }
}
