package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Container.Seeder;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A container under one lease of this incarnation. */
final class LeasedContainer implements Container {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    final long epoch;
    final Location location;
    final String place;
    boolean claimed;
    boolean leased = true;
    double cost = -1;
    long holdEndsNanos;
    String holdReason = "";
    int restored;

    /** The schemas of the records in it that this build has set aside. */
    final Set<Long> unreadable = new LinkedHashSet<>();

    long readyNanos;

    private final Life life;
    private final Area area;
    private final long gainedNanos;
    private int unfinished = 1;
    private boolean hasRecords;

    LeasedContainer(Life life, Lease lease) {
        this.life = life;
        this.area = Area.of(lease.getContainer());
        this.epoch = lease.getEpoch();
        this.location = Placement.locationOf(area);
        this.place = Places.of(location);
        this.gainedNanos = life.nowNanos;
        this.holdEndsNanos = life.nowNanos;
    }

    /** Keeps the container from being ready until the returned action has run. */
    Runnable delayReady() {
        if (isReady()) return () -> {};
        unfinished++;
        return this::finishOne;
    }

    void claimFinished(boolean anyRecords) {
        hasRecords = anyRecords;
        finishOne();
    }

    long holdLeftNanos() {
        return leased ? Math.max(0, holdEndsNanos - life.network.nanoTime()) : 0;
    }

    private void finishOne() {
        if (--unfinished > 0 || !leased) return;
        readyNanos = life.nowNanos;
        life.counters.lastRestoreNanos = life.network.nanoTime() - gainedNanos;
        life.reporter.reportSoon();
        LOG.debug("restored {} entities into {}", restored, id());
        life.announcer.tell("onContainerReady", game -> game.onContainerReady(this));
    }

    @Override
    public String id() {
        return area.id();
    }

    @Override
    public Area area() {
        return area;
    }

    @Override
    public boolean isLeased() {
        return leased;
    }

    @Override
    public boolean isReady() {
        return unfinished == 0;
    }

    @Override
    public boolean hasRecords() {
        if (!isReady()) throw new IllegalStateException(id() + " is still being restored; ask in onContainerReady");
        return hasRecords;
    }

    @Override
    public Pending<Boolean> seedOnce(String name, Consumer<Seeder> seeder) {
        life.guard.check();
        return life.seeds.seedOnce(this, name, seeder);
    }

    @Override
    public void reportCost(double reported) {
        life.guard.check();
        if (!(reported >= 0 && Double.isFinite(reported))) {
            throw new IllegalArgumentException("the cost of %s must be 0 or more, not %s".formatted(id(), reported));
        }
        cost = reported;
    }

    @Override
    public String toString() {
        return id();
    }
}
