package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Hold;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.planner.WorkerState;
import dev.meshkeep.schemas.event.HintOrder;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.PinOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the assignments into the planner's terms. */
final class Snapshots {
    private Snapshots() {}

    static Snapshot of(AssignmentTable table, Cohesion cohesion, long nowNanos) {
        List<ContainerState> containers = new ArrayList<>(table.leaseStates.size());
        for (LeaseState leaseState : table.leaseStates.values()) {
            IncarnationState owner = table.unfenced(leaseState.lease.getOwner());
            // A dying worker's containers wait for its fence, and a retiring one needs no owner.
            if (owner == null
                    ? leaseState.isNeeded() && !table.has(Keys.PARKED + leaseState.id)
                    : owner.is(MemberState.ACTIVE)) containers.add(container(table, leaseState, owner));
        }
        return new Snapshot(
                table.active.values().stream()
                        .map(incarnationState -> new WorkerState(
                                incarnationState.worker,
                                incarnationState.capacity,
                                modeOf(table, incarnationState),
                                isMeasured(table, incarnationState, nowNanos)))
                        .toList(),
                containers,
                cohesion.bindings(),
                cohesion.holds(nowNanos).values().stream()
                        .map(held -> new Hold(held.getContainer(), held.getSeconds()))
                        .toList());
    }

    private static ContainerState container(
            AssignmentTable table, LeaseState leaseState, @Nullable IncarnationState owner) {
        String at;
        String movingTo = null;
        if (owner == null) {
            // The planner knows workers by id, and must not take a dead owner's successor for the owner.
            String last = leaseState.lease.getWorker();
            at = last.isEmpty() || table.active.containsKey(last) ? null : last;
        } else {
            IncarnationState source = table.unfenced(leaseState.lease.getDrainingFrom());
            at = source != null && source.is(MemberState.ACTIVE) ? source.worker : owner.worker;
            if (!at.equals(owner.worker)) movingTo = owner.worker;
        }
        PinOrder pin = table.find(Keys.PIN + leaseState.id, PinOrder.class);
        return new ContainerState(
                leaseState.id,
                leaseState.shape.scope(),
                leaseState.shape.box(),
                hintOf(table, leaseState.shape),
                at,
                table.loads.containerUtilization(leaseState.id),
                movingTo,
                pin == null ? null : pin.getWorker(),
                leaseState.follows.isEmpty() ? null : leaseState.follows);
    }

    static Hint hintOf(AssignmentTable table, ContainerState shape) {
        HintOrder order = table.find(Keys.HINT + shape.id(), HintOrder.class);
        return order == null ? shape.hint() : Hint.parse(order.getHint());
    }

    /** A game that reports no tick time is balanced by the number of its containers. */
    private static boolean isMeasured(AssignmentTable table, IncarnationState incarnationState, long nowNanos) {
        if (Spares.isSpare(table, incarnationState, nowNanos)) return false;
        return table.loads.utilization(incarnationState.worker, nowNanos).isPresent()
                || (incarnationState.lastUtilization < 0 && incarnationState.reports >= 5);
    }

    private static WorkerState.Mode modeOf(AssignmentTable table, IncarnationState incarnationState) {
        // One that has left drains nothing: its containers wait for its fence.
        if (incarnationState.phase == Phase.LEFT) return WorkerState.Mode.CORDONED;
        if (incarnationState.isLeaving() || table.has(Keys.DRAIN + incarnationState.worker))
            return WorkerState.Mode.DRAINING;
        return incarnationState.suspect || table.has(Keys.CORDON + incarnationState.worker)
                ? WorkerState.Mode.CORDONED
                : WorkerState.Mode.ACTIVE;
    }
}
