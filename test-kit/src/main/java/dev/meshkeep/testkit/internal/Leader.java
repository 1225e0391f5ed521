package dev.meshkeep.testkit.internal;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Fencing;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One life of the real orchestrator, from its takeover until it crashes or finds itself deposed. */
public final class Leader implements Fencing {
    private static final long DECIDE_NANOS = 25_000_000;
    private static final long PROBE_NANOS = 250_000_000;

    private final MemoryMesh mesh;
    private final Broker broker;
    private final Timeline timeline;
    private final Orchestrator orchestrator;
    private final long term;
    private final Pipe telemetry;
    private final Pipe commits;
    private final BiConsumer<String, @Nullable Assignment> reader;
    private final Map<Long, Runnable> awaitedAcks = new HashMap<>();
    private long sequence;
    private long probedNanos;
    private boolean paused;
    private boolean crashed;

    Leader(MemoryMesh mesh, Orchestrator orchestrator, long term) {
        this.mesh = mesh;
        this.broker = mesh.broker();
        this.timeline = mesh.timeline();
        this.orchestrator = orchestrator;
        this.term = term;
        telemetry = pipe();
        commits = pipe();
        Pipe assignments = pipe();
        Pipe replies = pipe();
        reader = (key, value) -> assignments.add(() -> orchestrator.replay(key, value, timeline.nanoTime()));
        broker.assignments().forEach((key, value) -> orchestrator.replay(key, value, timeline.nanoTime()));
        orchestrator.lead(term);
        broker.readAssignments(reader);
        broker.readReplies(
                term,
                reply -> replies.add(() ->
                        requireNonNull(awaitedAcks.remove(reply.getSequence())).run()));
        broker.readTelemetry(beat -> telemetry.add(() -> orchestrator.heard(beat, 0, timeline.nanoTime())));
        timeline.every(DECIDE_NANOS, this::turn);
    }

    public void setPaused(boolean stands) {
        paused = stands;
    }

    public void crash() {
        crashed = true;
        broker.stopAssignments(reader);
        broker.stopReplies(term);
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
                var unused = carryOut(fence).thenRun(() -> orchestrator.fenced(fence.incarnation()));
            }
        }
    }

    @Override
    public CompletableFuture<?> fenceProducer(long incarnation) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        later(() -> {
            broker.fenceProducer(incarnation);
            done.complete(true);
        });
        return done;
    }

    @Override
    public CompletableFuture<?> fencePartitions(long incarnation) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Set<Integer> unanswered = new HashSet<>();
        IntStream.range(0, broker.partitions()).forEach(partition -> {
            Request request = new Request(term, ++sequence, true, false, new Fence(incarnation));
            unanswered.add(partition);
            awaitedAcks.put(sequence, () -> {
                unanswered.remove(partition);
                if (unanswered.isEmpty()) done.complete(true);
            });
            later(() -> broker.append(partition, Topics.PARTITION_KEY, request));
        });
        return done;
    }

    /** One write to the broker. A deposed leader that does not know it yet still makes it. */
    private void later(Runnable write) {
        pipe().add(() -> {
            if (!crashed) write.run();
        });
    }
}
