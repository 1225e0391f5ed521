package dev.meshkeep.lab.drill.load;

import dev.meshkeep.lab.drill.ledger.Copy;
import dev.meshkeep.lab.drill.ledger.Journal;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;

/** Plays a {@link Workload} through the public API, and keeps a journal of it. */
final class DrillGame implements WorkerListener {
    private static final Duration POLL_BUDGET = Duration.ofMillis(8);

    private record Marked(long stamp, long atNanos) {}

    private final Workload workload;
    private final Journal journal;
    private final Worker mesh;
    private final Pieces pieces = new Pieces();
    private final Queue<Marked> unacknowledged = new ArrayDeque<>();
    private final Queue<Piece> seeded = new ArrayDeque<>();
    private final Rate changes = new Rate();
    private final Rate trades = new Rate();
    private final Rate moves = new Rate();
    private long lastStamp;
    private boolean member;
    private boolean playing;
    private boolean censusWanted;

    /** @param firstStamp from here up, no other process has stamps */
    DrillGame(WorkerBuilder builder, Workload workload, Journal journal, long firstStamp) {
        this.workload = workload;
        this.journal = journal;
        this.lastStamp = firstStamp;
        // Not join(), which gives up: a drill starts workers while the service is away too.
        this.mesh = builder.types(Piece.TYPE).listener(this).start();
    }

    Worker mesh() {
        return mesh;
    }

    void obey(DrillWorkers.Order order) {
        playing = order == DrillWorkers.Order.PLAY;
        censusWanted = order == DrillWorkers.Order.CENSUS;
    }

    void frame() {
        long beforeNanos = System.nanoTime();
        mesh.poll(POLL_BUDGET);
        welcomeSeeded();
        Health health = mesh.health();
        if (health.isMember() && !member) journal.joined();
        member = health.isMember();
        // The worker's own word on what is saved. A flush would ask the same, but would also hurry the saves.
        long savedBeforeNanos = beforeNanos - health.oldestUnsaved().toNanos();
        while (health.isMember()
                && !unacknowledged.isEmpty()
                && unacknowledged.element().atNanos() - savedBeforeNanos < 0) {
            journal.acknowledged(unacknowledged.remove().stamp());
        }
        if (playing && pieces.size() > 1 && health.hasRoom()) play();
        if (censusWanted && health.isMember()) takeCensus();
        journal.flush();
    }

    @Override
    public void onContainerReady(Container container) {
        if (mesh.isRunning() && container.isLeased())
            workload.seed(container, seeded::add).otherwise(interrupted -> {});
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        pieces.add((Piece) entity);
        journal.arrived(how.key());
        if (how.kind() == Arrival.Kind.HANDED_OVER) journal.handedOver();
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        if (why.kind() == Departure.Kind.DECLARED_DEAD) unacknowledged.clear();
        if (((Piece) entity).index >= 0) pieces.remove((Piece) entity);
        journal.left(why.key());
    }

    @Override
    public void onDeclaredDead() {
        unacknowledged.clear();
        member = false;
        journal.declaredDead();
    }

    private void welcomeSeeded() {
        for (Piece piece; (piece = seeded.poll()) != null; ) {
            if (!mesh.holds(piece)) continue;
            pieces.add(piece);
            journal.arrived(mesh.keyOf(piece));
        }
    }

    private void play() {
        changes.run(pieces.size() * workload.changing(), () -> {
            Piece piece = pieces.any();
            unacknowledged.add(new Marked(stamp(piece), System.nanoTime()));
            mesh.dirty(piece);
        });
        trades.run(workload.tradesPerSecond(), () -> trade(pieces.any(), pieces.any()));
        moves.run(workload.movesPerSecond(), () -> {
            int container = ThreadLocalRandom.current().nextInt(workload.containers());
            mesh.move(pieces.any(), Place.in(Workload.containerId(container)));
        });
    }

    private void trade(Piece one, Piece other) {
        if (one == other) return;
        Pending<Saved> trade = mesh.together("trade:" + lastStamp, List.of(one, other), together -> {
            long item = one.item;
            one.item = other.item;
            other.item = item;
            stamp(one);
            stamp(other);
            journal.flush();
        });
        long last = lastStamp;
        trade.then(saved -> {
                    journal.acknowledged(last - 1);
                    journal.acknowledged(last);
                    journal.traded();
                })
                .otherwise(interrupted -> {});
    }

    private long stamp(Piece piece) {
        journal.changed(piece.stamp, ++lastStamp);
        piece.stamp = lastStamp;
        return lastStamp;
    }

    private void takeCensus() {
        censusWanted = false;
        mesh.flush()
                .then(saved -> journal.census(pieces.all().stream()
                        .filter(mesh::holds)
                        .map(piece -> new Copy(mesh.keyOf(piece), piece.stamp, piece.item))
                        .toList()))
                .otherwise(interrupted -> censusWanted = true);
    }
}
