package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Bundles;
import dev.meshkeep.schemas.event.Held;
import dev.meshkeep.schemas.event.PinOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what keeps an order from taking effect, in words that follow "it waits for", or nothing if its way is free. */
final class Obstacles {
    private static final int NAMED = 3;

    private final AssignmentTable table;
    private final Eligibility eligibility;
    private final Map<String, Held> holds;
    private final long nowNanos;

    Obstacles(Orchestrator orchestrator, long nowNanos) {
        this.nowNanos = nowNanos;
        table = orchestrator.table;
        eligibility = orchestrator.planExecutor.eligibility;
        holds = orchestrator.cohesion.holds(nowNanos);
    }

    String ofDrain(String worker) {
        IncarnationState leaving = table.active.get(worker);
        if (leaving == null || (leaving.owns.isEmpty() && leaving.drains.isEmpty())) return "";
        if (leaving.isSilent(nowNanos)) return worker + " to be heard again";
        if (leaving.owns.isEmpty()) return "";
        List<IncarnationState> others = table.active.values().stream()
                .filter(other -> !other.equals(leaving))
                .toList();
        List<IncarnationState> open =
                others.stream().filter(other -> whyClosed(other).isEmpty()).toList();
        if (open.isEmpty()) {
            String why = others.stream()
                    .limit(NAMED)
                    .map(other -> other.worker + " is " + whyClosed(other))
                    .collect(Collectors.joining(", "));
            return "a worker that can take its containers: " + (others.isEmpty() ? "there is no other" : why);
        }
        return holdOn(leaving.owns.stream().map(leaseState -> leaseState.id))
                .or(() -> leaving.owns.stream()
                        .filter(leaseState -> open.stream().noneMatch(other -> eligibility.allows(other, leaseState)))
                        .findFirst()
                        .map(leaseState -> "a worker whose build can read " + leaseState.id))
                .orElse("");
    }

    String ofPin(String container, String worker, Bundles bundles) {
        LeaseState leaseState = table.leaseStates.get(container);
        IncarnationState target = table.active.get(worker);
        if (leaseState == null) return container + " to be leased";
        if (table.has(Keys.PARKED + container)) return container + " to be released, since it is parked";
        if (target == null) return worker + " to join";
        if (isDraining(target)) return worker + " to stop draining";
        Bundles.Bundle bundle = bundles.of(container);
        for (String other : bundle.containers()) {
            PinOrder rival = table.find(Keys.PIN + other, PinOrder.class);
            if (rival != null && !other.equals(container) && !rival.getWorker().equals(worker) && isKept(rival)) {
                return "an end to its conflict with the pin of %s to %s: %s keeps both on one worker"
                        .formatted(other, rival.getWorker(), bundle.label());
            }
        }
        if (leaseState.lease.getOwner() == target.incarnation) return "";
        if (target.isSilent(nowNanos)) return worker + " to be heard again";
        if (!eligibility.allows(target, leaseState)) return "a build on %s that can read it".formatted(worker);
        return holdOn(bundle.containers().stream()).orElse("");
    }

    private boolean isKept(PinOrder pin) {
        IncarnationState target = table.active.get(pin.getWorker());
        return target != null && !isDraining(target);
    }

    private boolean isDraining(IncarnationState worker) {
        return worker.isLeaving() || table.has(Keys.DRAIN + worker.worker);
    }

    private String whyClosed(IncarnationState worker) {
        if (worker.isSilent(nowNanos)) return "silent";
        if (isDraining(worker)) return "draining";
        return table.has(Keys.CORDON + worker.worker) ? "cordoned" : "";
    }

    private Optional<String> holdOn(Stream<String> containers) {
        return containers
                .map(holds::get)
                .filter(Objects::nonNull)
                .max(Comparator.comparingDouble(Held::getSeconds))
                .map(hold -> "the hold on %s, which has %d s left%s"
                        .formatted(
                                hold.getContainer(),
                                (long) Math.ceil(hold.getSeconds()),
                                hold.getReason().isEmpty() ? "" : " (" + hold.getReason() + ")"));
    }
}
