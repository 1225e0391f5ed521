package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.worker.layout.Layout.Load;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes an incarnation to the orchestrator: once a second, and soon after something that it waits for. */
final class Reporter {
    private static final long EVERY_NANOS = 1_000_000_000;
    private static final long SOON_NANOS = 30_000_000;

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
        return new Report(
                life.directory.leaseEpochSeen(),
                life.leases.draining(),
                tickNanos < 0 ? -1 : tickNanos / 1e6,
                tickNanos < 0 ? -1 : tickNanos / life.settings.tickPeriod().toNanos(),
                life.oldestUnsavedNanos() / 1e9,
                life.outbox.verdictLagNanos(life.nowNanos) / 1e9,
                life.roster.all().size(),
                loads(),
                groups(),
                holds(),
                life.wishes.portals(),
                life.wishes.wanted(life.roster),
                life.leases.all().stream()
                        .filter(container -> !container.isReady())
                        .map(LeasedContainer::id)
                        .toList());
    }

    /** Costs as much as there are places, however many entities are in them. */
    private List<ContainerLoad> loads() {
        Map<String, int[]> counts = new LinkedHashMap<>();
        life.leases.all().forEach(container -> counts.put(container.id(), new int[Load.values().length]));
        for (Roster.Occupants place : life.roster.places()) {
            int[] sum =
                    counts.get(life.roster.containerOf(place.members.iterator().next()));
            for (int i = 0; sum != null && i < sum.length; i++) sum[i] += place.counts[i];
        }
        List<ContainerLoad> loads = new ArrayList<>(counts.size());
        counts.forEach((id, sum) -> loads.add(new ContainerLoad(
                id,
                sum[Roster.indexOf(Load.PLAYER)],
                sum[Roster.indexOf(Load.BOT)],
                sum[Roster.indexOf(Load.SERVER_DRIVEN)],
                sum[Roster.indexOf(Load.OTHER)],
                Objects.requireNonNull(life.leases.find(id)).cost)));
        return loads;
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

    private List<HoldReport> holds() {
        return life.leases.all().stream()
                .filter(container -> container.holdEndsNanos - life.nowNanos > 0)
                .map(container -> new HoldReport(container.id(), container.holdLeftNanos() / 1e9, container.holdReason))
                .toList();
    }
}
