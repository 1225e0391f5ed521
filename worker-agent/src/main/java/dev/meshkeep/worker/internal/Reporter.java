package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.worker.layout.Layout.Load;
import dev.meshkeep.worker.layout.StateLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes an incarnation to the orchestrator: once a second, and soon after something that it waits for. */
final class Reporter {
    private static final long EVERY_NANOS = 1_000_000_000;
    private static final long SOON_NANOS = 30_000_000;

    private static final Roster.Occupants NOBODY = new Roster.Occupants();
    private static final int PLAYER = Roster.indexOf(Load.PLAYER);
    private static final int BOT = Roster.indexOf(Load.BOT);
    private static final int SERVER_DRIVEN = Roster.indexOf(Load.SERVER_DRIVEN);
    private static final int OTHER = Roster.indexOf(Load.OTHER);

    private final Life life;
    private long lastReportNanos;
    private long lastSampleNanos;
    private boolean soon = true;
    private final Set<Long> schemasUsed = new LinkedHashSet<>();
    private @Nullable StateSchema lastUsed;

    Reporter(Life life) {
        this.life = life;
        this.lastReportNanos = life.nowNanos - SOON_NANOS;
        this.lastSampleNanos = life.nowNanos;
    }

    void reportSoon() {
        soon = true;
    }

    /** An entity of this type has been saved. */
    @SuppressWarnings("ReferenceEquality") // It only spares the look-up.
    void saved(StateLayout type) {
        StateSchema form = life.builds.formOf(type);
        if (form != lastUsed) soon |= schemasUsed.add(form.fingerprint());
        lastUsed = form;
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
        return build(samples);
    }

    /** A report without a new sample, for the last heartbeat. */
    Report last() {
        return build(false);
    }

    private Report build(boolean samples) {
        double tickNanos = samples ? life.wishes.takeMeanTickNanos() : -1;
        Map<String, Roster.Occupants> riders = riders();
        List<ContainerLoad> loads = new ArrayList<>(life.leases.all().size());
        List<HoldReport> holds = new ArrayList<>();
        List<String> unready = new ArrayList<>(life.probation.notStarted());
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
                unready,
                life.probation.announceUnproven(),
                List.copyOf(schemasUsed));
    }

    /** The entities aboard carriers, by container and load. It costs as much as there are carriers with cargo. */
    private Map<String, Roster.Occupants> riders() {
        Map<String, Roster.Occupants> sums = new HashMap<>();
        for (Roster.Occupants cargo : life.roster.cargoes()) {
            Roster.Occupants sum = sums.computeIfAbsent(
                    life.roster.containerOf(cargo.members.iterator().next()), id -> new Roster.Occupants());
            for (int i = 0; i < sum.counts.length; i++) sum.counts[i] += cargo.counts[i];
            sum.types.putAll(cargo.types);
        }
        return sums;
    }

    private ContainerLoad loadOf(LeasedContainer container, Roster.Occupants riders) {
        Roster.Occupants occupants = Objects.requireNonNullElse(life.roster.directlyIn(container.place), NOBODY);
        int[] direct = occupants.counts;
        int[] aboard = riders.counts;
        List<Long> schemas = new ArrayList<>(occupants.types.size());
        for (StateLayout type : occupants.types.keySet())
            schemas.add(life.builds.formOf(type).fingerprint());
        for (StateLayout type : riders.types.keySet()) {
            if (!occupants.types.containsKey(type))
                schemas.add(life.builds.formOf(type).fingerprint());
        }
        return new ContainerLoad(
                container.id(),
                direct[PLAYER] + aboard[PLAYER],
                direct[BOT] + aboard[BOT],
                direct[SERVER_DRIVEN] + aboard[SERVER_DRIVEN],
                direct[OTHER] + aboard[OTHER],
                container.cost,
                schemas,
                List.copyOf(container.unreadable));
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
