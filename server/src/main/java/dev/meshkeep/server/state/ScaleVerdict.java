package dev.meshkeep.server.state;

import dev.meshkeep.orchestrator.mesh.MeshView;
import dev.meshkeep.orchestrator.mesh.MeshView.ScaleCard;
import dev.meshkeep.orchestrator.planner.ScaleDecision.Action;
import java.util.Set;

/** The autoscaler's verdict as it is shown. The workers in a view are newer than that, by a second or more. */
public final class ScaleVerdict {
    private static final Set<String> STAYING = Set.of("active", "spare", "cordoned");

    private ScaleVerdict() {}

    public static ScaleCard of(MeshView mesh) {
        return of(mesh.scale(), (int) mesh.workers().stream()
                .filter(worker -> STAYING.contains(worker.state()))
                .count());
    }

    static ScaleCard of(ScaleCard last, int workers) {
        if (!last.action().equals(Action.GROW.label()) || workers < last.desiredWorkers()) return last;
        return new ScaleCard(
                Action.NONE.label(),
                "steady",
                last.peak(),
                last.mean(),
                "waiting for a new worker to be measured",
                "",
                "",
                "",
                workers,
                "");
    }
}
