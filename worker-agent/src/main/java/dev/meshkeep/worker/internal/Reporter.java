package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.schemas.event.SetAside;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.containers.Leases;
import dev.meshkeep.worker.internal.containers.Probation;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.game.PlannerHints;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Builds;
import dev.meshkeep.worker.internal.saving.Checkpoints;
import dev.meshkeep.worker.internal.saving.Saves;
import dev.meshkeep.worker.type.StateCodec;
import dev.meshkeep.worker.type.TypeDefinition.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

    private final FrameClock clock;
    private final Roster roster;
    private final ReportTrigger reportTrigger;
    private final Outbox outbox;
    private final Builds builds;
    private final Saves saves;
    private final Checkpoints checkpoints;
    private final LeaseTable leaseTable;
    private final Probation probation;
    private final Leases leases;
    private final PlannerHints hints;
    private final Directory directory;
    private final Duration tickPeriod;
    private long lastReportNanos;
    private long lastSampleNanos;

    Reporter(
            FrameClock clock,
            Roster roster,
            ReportTrigger reportTrigger,
            Outbox outbox,
            Builds builds,
            Saves saves,
            Checkpoints checkpoints,
            LeaseTable leaseTable,
            Probation probation,
            Leases leases,
            PlannerHints hints,
            Directory directory,
            Duration tickPeriod) {
        this.clock = clock;
        this.roster = roster;
        this.reportTrigger = reportTrigger;
        this.outbox = outbox;
        this.builds = builds;
        this.saves = saves;
        this.checkpoints = checkpoints;
        this.leaseTable = leaseTable;
        this.probation = probation;
        this.leases = leases;
        this.hints = hints;
        this.directory = directory;
        this.tickPeriod = tickPeriod;
        this.lastReportNanos = clock.nowNanos() - SOON_NANOS;
        this.lastSampleNanos = clock.nowNanos();
    }

    /** A report, if one is due. */
    @Nullable
    Report take() {
        if (hints.takeChanged()) reportTrigger.reportSoon();
        boolean samples = clock.nowNanos() - lastSampleNanos >= EVERY_NANOS;
        if (!samples && !(reportTrigger.isPulled() && clock.nowNanos() - lastReportNanos >= SOON_NANOS)) return null;
        reportTrigger.reset();
        lastReportNanos = clock.nowNanos();
        if (samples) lastSampleNanos = clock.nowNanos();
        return build(samples);
    }

    /** A report without a new sample, for the last heartbeat. */
    Report last() {
        return build(false);
    }

    private Report build(boolean samples) {
        double tickNanos = samples ? hints.takeMeanTickNanos() : -1;
        Map<String, Roster.Occupants> riders = riders();
        List<ContainerLoad> loads = new ArrayList<>(leaseTable.all().size());
        List<HoldReport> holds = new ArrayList<>();
        List<SetAside> setAside = new ArrayList<>();
        List<String> unready = new ArrayList<>(probation.notStarted());
        // One plain pass: this runs too seldom to be compiled well, and within a frame.
        for (LeasedContainer container : leaseTable.all()) {
            loads.add(loadOf(container, riders.getOrDefault(container.id(), NOBODY)));
            if (!container.isReady()) unready.add(container.id());
            HoldReport hold = container.holdReport();
            if (hold != null) holds.add(hold);
            if (setAside.size() < Limits.MAX_REPORTED_SET_ASIDE) setAside.addAll(container.setAside());
        }
        return new Report(
                directory.leaseEpochSeen(),
                leases.draining(),
                tickNanos < 0 ? -1 : tickNanos / 1e6,
                tickNanos < 0 ? -1 : tickNanos / tickPeriod.toNanos(),
                checkpoints.oldestUnsavedNanos() / 1e9,
                outbox.verdictLagNanos(clock.nowNanos()) / 1e9,
                roster.all().size(),
                loads,
                groups(),
                holds,
                hints.portals(),
                hints.wanted(carrier -> Optional.ofNullable(roster.of(carrier)).map(roster::containerOf)),
                unready,
                probation.announceUnproven(),
                saves.schemasUsed(),
                setAside.stream().limit(Limits.MAX_REPORTED_SET_ASIDE).toList());
    }

    /** The entities aboard carriers, by container and load. It costs as much as there are carriers with cargo. */
    private Map<String, Roster.Occupants> riders() {
        Map<String, Roster.Occupants> sums = new HashMap<>();
        for (Roster.Occupants cargo : roster.cargoes()) {
            Roster.Occupants sum = sums.computeIfAbsent(
                    roster.containerOf(cargo.members.iterator().next()), id -> new Roster.Occupants());
            for (int i = 0; i < sum.counts.length; i++) sum.counts[i] += cargo.counts[i];
            sum.types.putAll(cargo.types);
        }
        return sums;
    }

    private ContainerLoad loadOf(LeasedContainer container, Roster.Occupants riders) {
        Roster.Occupants occupants = Objects.requireNonNullElse(roster.directlyIn(container.place), NOBODY);
        int[] direct = occupants.counts;
        int[] aboard = riders.counts;
        List<Long> schemas = new ArrayList<>(occupants.types.size());
        for (StateCodec type : occupants.types.keySet())
            schemas.add(builds.formOf(type).fingerprint());
        for (StateCodec type : riders.types.keySet()) {
            if (!occupants.types.containsKey(type))
                schemas.add(builds.formOf(type).fingerprint());
        }
        return new ContainerLoad(
                container.id(),
                direct[PLAYER] + aboard[PLAYER],
                direct[BOT] + aboard[BOT],
                direct[SERVER_DRIVEN] + aboard[SERVER_DRIVEN],
                direct[OTHER] + aboard[OTHER],
                container.cost(),
                schemas,
                List.copyOf(container.unreadable));
    }

    private List<GroupReport> groups() {
        List<GroupReport> groups = new ArrayList<>();
        roster.groups()
                .forEach((group, members) -> groups.add(new GroupReport(
                        group,
                        members.size(),
                        members.stream()
                                .map(roster::containerOf)
                                .filter(id -> !id.isEmpty())
                                .distinct()
                                .toList())));
        return groups;
    }
}
