package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Binding;
import dev.meshkeep.orchestrator.planner.Holds;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.Held;
import dev.meshkeep.schemas.event.SplitGroups;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gathers the holds, groups and portal links of all workers, and publishes holds and split groups. */
final class Cohesion {
    /** A renewed hold is published again once its end has moved by this much. */
    private static final double NOTABLE_SECONDS = 2;

    /** One worker's members of a group. */
    record Share(IncarnationState holder, GroupReport report) {}

    private final AssignmentTable table;
    private final Map<Long, Long> splitSinceNanos = new HashMap<>();

    Cohesion(AssignmentTable table) {
        this.table = table;
    }

    /** The holds by container, with the time that is left of each. A worker that is leaving holds nothing. */
    Map<String, Held> holds(long nowNanos) {
        Map<String, String> reasons = new HashMap<>();
        for (IncarnationState incarnationState : table.active.values()) {
            if (incarnationState.report != null)
                incarnationState
                        .report
                        .getHolds()
                        .forEach(hold ->
                                reasons.put(incarnationState.worker + '\n' + hold.getContainer(), hold.getReason()));
        }
        Map<String, Held> holds = new TreeMap<>();
        for (Holds.Live hold : table.holds.live(nowNanos)) {
            IncarnationState holder = table.active.get(hold.worker());
            if (holder == null || holder.isLeaving() || !holder.owns.contains(table.leaseStates.get(hold.container())))
                continue;
            String reason = reasons.getOrDefault(hold.worker() + '\n' + hold.container(), "");
            holds.put(hold.container(), new Held(hold.container(), hold.worker(), hold.seconds(), reason));
        }
        return holds;
    }

    Map<Long, List<Share>> groups() {
        Map<Long, List<Share>> groups = new TreeMap<>();
        for (IncarnationState incarnationState : table.active.values()) {
            if (incarnationState.report == null) continue;
            for (GroupReport group : incarnationState.report.getGroups()) {
                List<Share> shares = groups.computeIfAbsent(group.getGroup(), id -> new ArrayList<>());
                if (shares.isEmpty() || !shares.get(shares.size() - 1).holder.equals(incarnationState))
                    shares.add(new Share(incarnationState, group));
            }
        }
        return groups;
    }

    Set<Long> split() {
        SplitGroups published = table.find(Keys.SPLIT_GROUPS, SplitGroups.class);
        return published == null ? Set.of() : new TreeSet<>(published.getGroups());
    }

    /** A group in mid-handover shows on two workers for a moment, which is no reason to move a container. */
    List<Binding> bindings() {
        List<Binding> bindings = new ArrayList<>();
        Set<Long> split = split();
        groups().forEach((group, shares) -> {
            for (Share share : shares) {
                String name = shares.size() == 1 || split.contains(group)
                        ? group.toString()
                        : group + " on " + share.holder.worker;
                bindings.add(new Binding(Binding.Kind.COHESION, name, share.report.getContainers()));
            }
        });
        for (IncarnationState incarnationState : table.active.values()) {
            if (incarnationState.report != null)
                incarnationState
                        .report
                        .getPortals()
                        .forEach(portal -> bindings.add(Binding.portal(portal.getName(), portal.getContainers())));
        }
        return bindings;
    }

    void publish() {
        publishHolds();
        Map<Long, List<Share>> groups = groups();
        groups.values().removeIf(shares -> shares.size() < 2);
        splitSinceNanos.keySet().retainAll(groups.keySet());
        Set<Long> split = new TreeSet<>();
        groups.forEach((group, shares) -> {
            long since = splitSinceNanos.computeIfAbsent(group, id -> table.nowNanos);
            if (shares.stream().allMatch(share -> share.holder.reportNanos - since > 0)) split.add(group);
        });
        if (!split.equals(split())) table.write(Keys.SPLIT_GROUPS, new SplitGroups(List.copyOf(split)));
    }

    private void publishHolds() {
        Map<String, Assignment> published = table.under(Keys.HOLD);
        holds(table.nowNanos).forEach((container, hold) -> {
            Assignment was = published.remove(Keys.HOLD + container);
            boolean same = was != null
                    && was.getBody() instanceof Held old
                    && old.getWorker().equals(hold.getWorker())
                    && Math.abs(old.getSeconds() - (table.wallMs - was.getAt()) / 1e3 - hold.getSeconds())
                            < NOTABLE_SECONDS;
            if (!same) table.write(Keys.HOLD + container, hold);
        });
        published.keySet().forEach(key -> table.write(key, null));
    }
}
