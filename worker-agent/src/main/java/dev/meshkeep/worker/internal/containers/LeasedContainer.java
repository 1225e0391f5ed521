package dev.meshkeep.worker.internal.containers;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.SetAside;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Container.Seeder;
import dev.meshkeep.worker.Hold;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.game.ThreadGuard;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A container under one lease of this incarnation. */
public final class LeasedContainer implements Container {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** Seeds a container, which takes the parts that own entities. */
    public interface Seeding {
        Pending<Boolean> seedOnce(LeasedContainer container, String name, Consumer<Seeder> seeder);
    }

    public final long epoch;
    public final Location location;
    public final String place;

    /** The schemas of the records in it that this build has set aside. */
    public final Set<Long> unreadable = new LinkedHashSet<>();

    private final Map<String, SetAside> setAside = new LinkedHashMap<>();
    private final FrameClock clock;
    private final ReportTrigger reportTrigger;
    private final ThreadGuard guard;
    private final Announcer announcer;
    private final Counters counters;
    private final Seeding seeding;
    private final Area area;
    private final long gainedNanos;
    private boolean leased = true;
    private boolean restoreBegun;
    private int restored;
    private long readyNanos;
    private double cost = -1;
    private long holdEndsNanos;
    private String holdReason = "";
    private int unfinished = 1;
    private boolean hasRecords;

    public LeasedContainer(
            FrameClock clock,
            ReportTrigger reportTrigger,
            ThreadGuard guard,
            Announcer announcer,
            Counters counters,
            Seeding seeding,
            Lease lease) {
        this.clock = clock;
        this.reportTrigger = reportTrigger;
        this.guard = guard;
        this.announcer = announcer;
        this.counters = counters;
        this.seeding = seeding;
        this.area = Area.of(lease.getContainer());
        this.epoch = lease.getEpoch();
        this.location = locationOf(area);
        this.place = Places.of(location);
        this.gainedNanos = clock.nowNanos();
        this.holdEndsNanos = clock.nowNanos();
    }

    public static Location locationOf(Area area) {
        return new Location(area.scope(), area.id(), area.part(), "");
    }

    /** Says whether this is the first call. */
    boolean beginRestore() {
        boolean first = !restoreBegun;
        restoreBegun = true;
        return first;
    }

    public void countRestored() {
        restored++;
    }

    /** Keeps the latest few, for the report. */
    public void setAside(String key, long epoch, String reason) {
        setAside.remove(key);
        setAside.put(key, new SetAside(key, epoch, id(), Limits.fitText(reason)));
        if (setAside.size() > Limits.MAX_REPORTED_SET_ASIDE)
            setAside.remove(setAside.keySet().iterator().next());
    }

    public Collection<SetAside> setAside() {
        return setAside.values();
    }

    public void endLease() {
        leased = false;
    }

    long readyNanos() {
        return readyNanos;
    }

    /** The game's own figure, or -1. */
    public double cost() {
        return cost;
    }

    /** A second hold extends the first and never shortens it; 0 releases. */
    public Hold hold(Duration time, String reason) {
        if (time.isNegative()) throw new IllegalArgumentException("a hold cannot last " + time);
        holdReason = Limits.checkText("reason", reason);
        long nanos = (time.compareTo(Hold.MAX) > 0 ? Hold.MAX : time).toNanos();
        holdEndsNanos = clock.exactNanos() + (nanos == 0 ? 0 : Math.max(nanos, holdLeftNanos()));
        reportTrigger.reportSoon();
        return new Hold() {
            @Override
            public Duration remaining() {
                return Duration.ofNanos(holdLeftNanos());
            }

            @Override
            public void close() {
                guard.check();
                holdEndsNanos = clock.nowNanos();
                reportTrigger.reportSoon();
            }
        };
    }

    public @Nullable HoldReport holdReport() {
        return holdEndsNanos - clock.nowNanos() > 0 ? new HoldReport(id(), holdLeftNanos() / 1e9, holdReason) : null;
    }

    /** Keeps the container from being ready until the returned action has run. */
    public Runnable delayReady() {
        if (isReady()) return () -> {};
        unfinished++;
        return this::finishOne;
    }

    void claimFinished(boolean anyRecords) {
        hasRecords = anyRecords;
        finishOne();
    }

    private long holdLeftNanos() {
        return leased ? Math.max(0, holdEndsNanos - clock.exactNanos()) : 0;
    }

    private void finishOne() {
        if (--unfinished > 0 || !leased) return;
        readyNanos = clock.nowNanos();
        counters.restoreTook(clock.exactNanos() - gainedNanos);
        reportTrigger.reportSoon();
        LOG.debug("restored {} entities into {}", restored, id());
        announcer.tell("onContainerReady", game -> game.onContainerReady(this));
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
        guard.check();
        return seeding.seedOnce(this, name, seeder);
    }

    @Override
    public void reportCost(double reported) {
        guard.check();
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
