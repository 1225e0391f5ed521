package dev.meshkeep.testkit.internal;

import dev.meshkeep.checkpoint.request.Fencing;
import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.schemas.event.Assignment;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One life of the real orchestrator, from its takeover until it crashes or finds itself deposed. */
public final class Leader {
    private static final long DECIDE_NANOS = 25_000_000;
    private static final long PROBE_NANOS = 250_000_000;

    private final MemoryMesh mesh;
    private final Broker broker;
    private final Timeline timeline;
    private final Orchestrator orchestrator;
    private final MemoryTool fences;
    private final Pipe telemetry;
    private final Pipe commits;
    private final Pipe lifelines;
    private final BiConsumer<String, @Nullable Assignment> reader;

    private long probedNanos;
    private boolean paused;
    private boolean crashed;

    Leader(MemoryMesh mesh, Orchestrator orchestrator, long term) {
        this.mesh = mesh;
        this.broker = mesh.broker();
        this.timeline = mesh.timeline();
        this.orchestrator = orchestrator;
        fences = new MemoryTool(mesh, term, () -> !paused);
        telemetry = pipe();
        commits = pipe();
        lifelines = new Pipe(timeline, mesh.conditions()::delayNanos, () -> !paused);
        Pipe assignments = pipe();

        reader = (key, value) -> assignments.add(() -> orchestrator.replay(key, value, timeline.nanoTime()));
        broker.assignments().forEach((key, value) -> orchestrator.replay(key, value, timeline.nanoTime()));
        orchestrator.lead(term);
        broker.readAssignments(reader);

        broker.readTelemetry(beat -> telemetry.add(() -> orchestrator.heard(beat, 0, timeline.nanoTime())));
        timeline.every(DECIDE_NANOS, this::turn);
    }

    public void setPaused(boolean stands) {
        paused = stands;
    }

    /** The lifeline of an incarnation ends, and neither end asked for that. */
    public void cutLifeline(long incarnation) {
        lifelines.add(() -> orchestrator.lifelineCut(incarnation, timeline.nanoTime()));
    }

    public void openLifeline(long incarnation) {
        lifelines.add(() -> orchestrator.lifelineOpened(incarnation));
    }

    public void crash() {
        crashed = true;
        broker.stopAssignments(reader);
        fences.crash();
    }

    private Pipe pipe() {
        return new Pipe(timeline, mesh.conditions()::delayNanos, () -> crashed || (!paused && broker.isUp()));
    }

    private boolean turn() {
        if (crashed || paused || commits.size() > 0) return !crashed;
        long nowNanos = timeline.nanoTime();
        boolean probeDue = timeline.elapsedNanos() - probedNanos >= PROBE_NANOS || orchestrator.awaitsProbe(nowNanos);
        if (probeDue && broker.isUp() && equals(mesh.leader())) {
            probedNanos = timeline.elapsedNanos();
            telemetry.add(() -> orchestrator.listened(0, nowNanos, timeline.nanoTime()));
        }
        Decisions decisions = orchestrator.decide(nowNanos, broker.wallMs());
        if (!decisions.entries().isEmpty() || !decisions.steps().isEmpty()) commits.add(() -> commit(decisions));
        return true;
    }

    private void commit(Decisions decisions) {
        if (!equals(mesh.leader())) crash();
        if (crashed) return;
        decisions.entries().forEach(broker::assign);
        for (Decisions.Step step : decisions.steps()) {
            if (step instanceof Decisions.FenceStep fence) {
                fences.run(
                        () -> Fencing.of(fence.incarnation(), broker.partitions()),
                        done -> orchestrator.fenced(fence.incarnation()),
                        failure -> {
                            throw failure;
                        });
            }
        }
    }
}
