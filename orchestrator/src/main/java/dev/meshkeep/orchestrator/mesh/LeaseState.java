package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.world.Names;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.Lease;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One container: its last committed lease, and what telemetry has said of it. */
final class LeaseState {
    final String id;
    Lease lease;
    /** The container as the world file or a worker gave it. */
    ContainerState shape;

    long entities;

    /** The schemas of the entities that its owner, or its last, has in it. */
    List<Long> schemas = List.of();

    /** Those of the records that this worker could not read. */
    List<Long> unreadable = List.of();

    /** Since when it has been without an owner because no worker can read it. */
    @Nullable
    Long unreadSinceNanos;

    /** When a worker last wanted it; null if none has since it began to retire. */
    @Nullable
    Long wantedNanos;
    /** The container that its carrier is in, or empty. */
    String follows = "";

    long drainBeganNanos;
    /** The time that counts against its old owner. */
    long drainSpentNanos;

    LeaseState(Lease lease) {
        this.lease = lease;
        id = lease.getContainer().getId();
        shape = shapeOf(lease.getContainer());
    }

    /** Whether it should have an owner. */
    boolean isNeeded() {
        return lease.getAuthored() || wantedNanos != null;
    }

    boolean isDraining() {
        return lease.getDrainingFrom() != 0;
    }

    /** Throws an {@link IllegalArgumentException} if the spec is invalid. */
    static ContainerState shapeOf(ContainerSpec spec) {
        List<Double> centre = spec.getCentre();
        List<Double> size = spec.getSize();
        Limits.checkText("part id", spec.getPart());
        if (centre.size() != size.size() || (!centre.isEmpty() && centre.size() != 3)) {
            throw new IllegalArgumentException("a centre and a size are three numbers each");
        }
        return ContainerState.of(
                Names.id(spec.getId()),
                Names.scope(spec.getScope()),
                centre.isEmpty()
                        ? Box.NOWHERE
                        : new Box(centre.get(0), centre.get(1), centre.get(2), size.get(0), size.get(1), size.get(2)),
                Hint.parse(spec.getHint()));
    }

    static ContainerSpec specOf(ContainerState shape) {
        Box box = shape.box();
        return new ContainerSpec(
                shape.id(),
                shape.scope(),
                "",
                List.of(box.x(), box.y(), box.z()),
                List.of(box.sizeX(), box.sizeY(), box.sizeZ()),
                shape.hint().toString());
    }
}
