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

/** Puts the book into the planner's terms. */
final class Snapshots {
    private Snapshots() {}

    static Snapshot of(AssignmentTable book, Cohesion cohesion, long nowNanos) {
        List<ContainerState> containers = new ArrayList<>(book.tenures.size());
        for (LeaseState tenure : book.tenures.values()) {
            IncarnationState owner = book.unfenced(tenure.lease.getOwner());
            // A dying worker's containers wait for its fence, and a retiring one needs no owner.
            if (owner == null ? tenure.isNeeded() && !book.has(Keys.PARKED + tenure.id) : owner.is(MemberState.ACTIVE))
                containers.add(container(book, tenure, owner));
        }
        return new Snapshot(
                book.active.values().stream()
                        .map(life -> new WorkerState(
                                life.worker, life.capacity, modeOf(book, life), isMeasured(book, life, nowNanos)))
                        .toList(),
                containers,
                cohesion.bindings(),
                cohesion.holds(nowNanos).values().stream()
                        .map(held -> new Hold(held.getContainer(), held.getSeconds()))
                        .toList());
    }

    private static ContainerState container(AssignmentTable book, LeaseState tenure, @Nullable IncarnationState owner) {
        String at;
        String movingTo = null;
        if (owner == null) {
            // The planner knows workers by id, and must not take a dead owner's successor for the owner.
            String last = tenure.lease.getWorker();
            at = last.isEmpty() || book.active.containsKey(last) ? null : last;
        } else {
            IncarnationState source = book.unfenced(tenure.lease.getDrainingFrom());
            at = source != null && source.is(MemberState.ACTIVE) ? source.worker : owner.worker;
            if (!at.equals(owner.worker)) movingTo = owner.worker;
        }
        PinOrder pin = book.find(Keys.PIN + tenure.id, PinOrder.class);
        return new ContainerState(
                tenure.id,
                tenure.shape.scope(),
                tenure.shape.box(),
                hintOf(book, tenure.shape),
                at,
                book.loads.containerUtilization(tenure.id),
                movingTo,
                pin == null ? null : pin.getWorker(),
                tenure.follows.isEmpty() ? null : tenure.follows);
    }

    static Hint hintOf(AssignmentTable book, ContainerState shape) {
        HintOrder order = book.find(Keys.HINT + shape.id(), HintOrder.class);
        return order == null ? shape.hint() : Hint.parse(order.getHint());
    }

    /** A game that reports no tick time is balanced by the number of its containers. */
    private static boolean isMeasured(AssignmentTable book, IncarnationState life, long nowNanos) {
        if (Spares.isSpare(book, life, nowNanos)) return false;
        return book.loads.utilization(life.worker, nowNanos).isPresent()
                || (life.lastUtilization < 0 && life.reports >= 5);
    }

    private static WorkerState.Mode modeOf(AssignmentTable book, IncarnationState life) {
        // One that has left drains nothing: its containers wait for its fence.
        if (life.phase == Phase.LEFT) return WorkerState.Mode.CORDONED;
        if (life.isLeaving() || book.has(Keys.DRAIN + life.worker)) return WorkerState.Mode.DRAINING;
        return life.suspect || book.has(Keys.CORDON + life.worker)
                ? WorkerState.Mode.CORDONED
                : WorkerState.Mode.ACTIVE;
    }
}
