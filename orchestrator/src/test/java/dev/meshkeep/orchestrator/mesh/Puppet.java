package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.PortalReport;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.schemas.event.Wanted;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** What an agent tells the orchestrator, with everything in the test's hands. */
public final class Puppet {
    public final String id;
    public final long incarnation;
    public long predecessor;
    public Phase phase = Phase.JOINING;
    public boolean silent;
    /** It never finishes a drain. */
    public boolean stuck;

    public double verdictLagSeconds;
    /** By container; one that is not listed has {@link #usual}. */
    public final Map<String, Double> utilization = new ConcurrentHashMap<>();

    public double usual = 0.01;
    public List<Wanted> wanted = List.of();
    public List<String> restoring = List.of();
    public List<HoldReport> holds = List.of();
    public List<GroupReport> groups = List.of();
    public List<PortalReport> portals = List.of();
    public List<TypeInfo> types = List.of();
    public UnaryOperator<Report> tamper = UnaryOperator.identity();

    private long beats;

    public Puppet(String id, long incarnation) {
        this.id = id;
        this.incarnation = incarnation;
    }

    /** The next of four heartbeats a second, given what the assignments topic holds. */
    public Heartbeat beat(Map<String, Assignment> topic) {
        Assignment own = topic.get(Keys.member(incarnation));
        if (phase == Phase.JOINING && own != null && ((Member) own.getBody()).getState() == MemberState.ACTIVE)
            phase = Phase.RUNNING;
        Report report = phase == Phase.JOINING ? null : tamper.apply(report(topic, beats++ % 4 == 0));
        return new Heartbeat(
                id,
                incarnation,
                predecessor,
                phase,
                id + ":7777",
                1.0,
                report,
                phase == Phase.JOINING ? types : List.of(),
                "",
                "");
    }

    private Report report(Map<String, Assignment> topic, boolean sampled) {
        long seen = 0;
        double total = 0;
        List<String> draining = new ArrayList<>();
        List<ContainerLoad> loads = new ArrayList<>();
        for (Assignment assignment : topic.values()) {
            if (!(assignment.getBody() instanceof Lease lease)) continue;
            String container = lease.getContainer().getId();
            seen = Math.max(seen, lease.getEpoch());
            if (stuck && lease.getDrainingFrom() == incarnation) draining.add(container);
            if (lease.getOwner() != incarnation || lease.getDrainingFrom() != 0) continue;
            double load = utilization.getOrDefault(container, usual);
            loads.add(new ContainerLoad(container, 0, 0, 0, 10, load * 1000, List.of(), List.of()));
            total += load;
        }
        return new Report(
                seen,
                draining,
                sampled ? total * 16 : -1,
                sampled ? total : -1,
                0.05,
                verdictLagSeconds,
                10 * loads.size(),
                loads,
                groups,
                holds,
                portals,
                wanted,
                restoring,
                List.of(),
                List.of(),
                List.of());
    }
}
