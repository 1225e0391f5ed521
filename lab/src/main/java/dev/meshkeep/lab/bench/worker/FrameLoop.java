package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.drill.ledger.Copy;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The game of {@code bench frame}: it changes pieces, polls at 60 Hz and times each poll. */
final class FrameLoop implements WorkerListener {
    static final Duration POLL_BUDGET = Duration.ofNanos(700_000);

    /** Pieces that are never marked, so that only the periodic pass looks at them. */
    private static final int UNMARKED = 500;

    /**
     * Some frames.
     *
     * @param oldestUnsavedMs the most that a crash could have cost
     * @param longestPassMs the longest that an unmarked piece went without being looked at
     */
    record Span(Samples polls, long oldestUnsavedMs, long longestPassMs, long backlogBytes) {}

    final Worker mesh;

    private final Workload workload;
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Piece> unmarked = new ArrayList<>();
    private final Frames frames = new Frames();
    private final Rate changes = new Rate();

    FrameLoop(Path clientProperties, Workload workload) {
        this.workload = workload;
        mesh = Worker.builder(clientProperties)
                .id("w1")
                .types(Piece.TYPE)
                .listener(this)
                .join(Rig.PATIENCE);
    }

    @Override
    public void onContainerReady(Container container) {
        workload.seed(container, piece -> {
            piece.timed = piece.item % (workload.entities() / UNMARKED + 1) == 0;
            (piece.timed ? unmarked : pieces).add(piece);
        });
    }

    @Override
    public void onDeclaredDead() {
        throw new UserError("the worker was declared dead, which ends the benchmark");
    }

    boolean isFull() {
        return pieces.size() + unmarked.size() == workload.entities();
    }

    List<Copy> copies() {
        return Stream.concat(pieces.stream(), unmarked.stream())
                .map(piece -> new Copy(mesh.keyOf(piece), piece.stamp, piece.item))
                .toList();
    }

    Span play(Duration time) {
        Samples polls = new Samples();
        long oldestUnsavedMs = 0;
        long longestPassNanos = 0;
        long backlogBytes = 0;
        for (long endNanos = System.nanoTime() + time.toNanos(); System.nanoTime() - endNanos < 0; frames.awaitNext()) {
            changes.run(workload.entities() * workload.changing(), () -> {
                Piece piece = pieces.get(ThreadLocalRandom.current().nextInt(pieces.size()));
                piece.stamp++;
                mesh.dirty(piece);
            });
            long startNanos = System.nanoTime();
            mesh.poll(POLL_BUDGET);
            polls.add(System.nanoTime() - startNanos);

            Health health = mesh.health();
            oldestUnsavedMs = Math.max(oldestUnsavedMs, health.oldestUnsaved().toMillis());
            backlogBytes = Math.max(backlogBytes, health.backlogBytes());
            for (Piece piece : unmarked)
                longestPassNanos = Math.max(longestPassNanos, startNanos - piece.capturedNanos);
        }
        return new Span(polls, oldestUnsavedMs, TimeUnit.NANOSECONDS.toMillis(longestPassNanos), backlogBytes);
    }
}
