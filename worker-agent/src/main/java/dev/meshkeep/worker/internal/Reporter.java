package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.worker.layout.Layout.Load;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes an incarnation to the orchestrator: once a second, and soon after something that it waits for. */
final class Reporter {
    private static final long EVERY_NANOS = 1_000_000_000;
    private static final long SOON_NANOS = 30_000_000;

    private static final int[] NOBODY = new int[Load.values().length];
    private static final int PLAYER = Roster.indexOf(Load.PLAYER);
    private static final int BOT = Roster.indexOf(Load.BOT);
    private static final int SERVER_DRIVEN = Roster.indexOf(Load.SERVER_DRIVEN);
    private static final int OTHER = Roster.indexOf(Load.OTHER);

    private final Life life;
    private long lastReportNanos;
    private long lastSampleNanos;
    private boolean soon = true;

    Reporter(Life life) {
        this.life = life;
        this.lastReportNanos = life.nowNanos - SOON_NANOS;
        this.lastSampleNanos = life.nowNanos;
    }

    void reportSoon() {
        soon = true;
    }

    /** A report, if one is due. */
    @Nullable
    Report take() {
        soon |= life.wishes.takeChanged();
        boolean samples = life.nowNanos - lastSampleNanos >= EVERY_NANOS;
        if (!samples && !(soon && life.nowNanos - lastReportNanos >= SOON_NANOS)) return null;
        soon = false;
        lastReportNanos = life.nowNanos;
        if (samples) lastSampleNanos = life.nowNanos;
        double tickNanos = samples ? life.wishes.takeMeanTickNanos() : -1;
        Map<String, int[]> riders = riders();
        List<ContainerLoad> loads = new ArrayList<>(life.leases.all().size());
        List<HoldReport> holds = new ArrayList<>();
        List<String> unready = new ArrayList<>();
        // One plain pass: this runs too seldom to be compiled well, and within a frame.
        for (LeasedContainer container : life.leases.all()) {
            loads.add(loadOf(container, riders.getOrDefault(container.id(), NOBODY)));
            if (!container.isReady()) unready.add(container.id());
            if (container.holdEndsNanos - life.nowNanos > 0) {
                holds.add(new HoldReport(container.id(), container.holdLeftNanos() / 1e9, container.holdReason));
            }
        }
        return new Report(
                life.directory.leaseEpochSeen(),
                life.leases.draining(),
                tickNanos < 0 ? -1 : tickNanos / 1e6,
                tickNanos < 0 ? -1 : tickNanos / life.settings.tickPeriod().toNanos(),
                life.oldestUnsavedNanos() / 1e9,
                life.outbox.verdictLagNanos(life.nowNanos) / 1e9,
                life.roster.all().size(),
                loads,
                groups(),
                holds,
                life.wishes.portals(),
                life.wishes.wanted(life.roster),
                unready);
    }

    /** The entities aboard carriers, by container and load. It costs as much as there are carriers with cargo. */
    private Map<String, int[]> riders() {
        Map<String, int[]> counts = new HashMap<>();
        for (Roster.Occupants cargo : life.roster.cargoes()) {
            int[] sum = counts.computeIfAbsent(
                    life.roster.containerOf(cargo.members.iterator().next()), id -> NOBODY.clone());
            for (int i = 0; i < sum.length; i++) sum[i] += cargo.counts[i];
        }
        return counts;
    }

    private ContainerLoad loadOf(LeasedContainer container, int[] aboard) {
        Roster.Occupants occupants = life.roster.directlyIn(container.place);
        int[] direct = occupants == null ? NOBODY : occupants.counts;
        return new ContainerLoad(
                container.id(),
                direct[PLAYER] + aboard[PLAYER],
                direct[BOT] + aboard[BOT],
                direct[SERVER_DRIVEN] + aboard[SERVER_DRIVEN],
                direct[OTHER] + aboard[OTHER],
                container.cost);
    }

    private List<GroupReport> groups() {
        List<GroupReport> groups = new ArrayList<>();
        life.roster
                .groups()
                .forEach((group, members) -> groups.add(new GroupReport(
                        group,
                        members.size(),
                        members.stream()
                                .map(life.roster::containerOf)
                                .filter(id -> !id.isEmpty())
                                .distinct()
                                .toList())));
        return groups;
    }
}
