package dev.meshkeep.lab.bench.watch;

import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.drill.load.Pieces;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A 60 Hz loop that changes its pieces in turn, stamping each with the time, and times those of others that it watches. */
final class WatchingWorker implements WorkerListener, WatchListener {
    private static final Duration POLL_BUDGET = Duration.ofMillis(4);

    /** For other threads once the loop has ended. */
    final Samples delays = new Samples();

    private final Worker mesh;
    private final Workload workload;
    private final double savesPerSecond;
    private final Measurement measurement;
    private final Pieces pieces = new Pieces();
    private final Rate rate = new Rate();
    private final Map<String, Long> stamps = new HashMap<>();
    private int next;
    private volatile int held;
    private volatile boolean watching;
    private volatile boolean stopping;

    WatchingWorker(
            Path clientProperties, String id, Workload workload, double savesPerSecond, Measurement measurement) {
        this.workload = workload;
        this.savesPerSecond = savesPerSecond;
        this.measurement = measurement;
        mesh = Worker.builder(clientProperties)
                .id(id)
                .types(Piece.TYPE)
                .listener(this)
                .start();
    }

    int held() {
        return held;
    }

    boolean isWatching() {
        return watching;
    }

    /** The load begins once the watch is ready. */
    void watchAThird() {
        mesh.executor().execute(() -> {
            int[] others = IntStream.range(0, workload.containers())
                    .filter(number ->
                            mesh.container(Workload.containerId(number)).isEmpty())
                    .toArray();
            List<String> ids = new ArrayList<>();
            for (int i = 0; i < others.length; i += 3) {
                measurement.addWatcher(others[i]);
                ids.add(Workload.containerId(others[i]));
            }
            var unused = mesh.watch(Watched.containers(ids), this);
        });
    }

    void stop() {
        stopping = true;
    }

    void run() {
        for (Frames frames = new Frames(); !stopping; frames.awaitNext(() -> mesh.poll(POLL_BUDGET))) {
            if (watching && held > 0) rate.run(savesPerSecond, this::change);
            mesh.poll(POLL_BUDGET);
            held = pieces.size();
        }
        mesh.shutdown(Duration.ZERO);
    }

    private void change() {
        next = (next + 1) % pieces.size();
        Piece piece = pieces.all().get(next);
        piece.stamp = System.nanoTime();
        measurement.countSave(piece.stamp, (int) (piece.item % workload.containers()));
        mesh.dirty(piece);
    }

    @Override
    public void onReady() {
        watching = true;
    }

    @Override
    public void onChanged(Seen entity) {
        long stamp = entity.as(Piece.TYPE).stamp;
        boolean isNew = !Objects.equals(stamps.put(entity.key(), stamp), stamp);
        if (isNew && measurement.covers(stamp)) delays.add(System.nanoTime() - stamp);
    }

    @Override
    public void onContainerReady(Container container) {
        workload.seed(container, pieces::add);
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (entity instanceof Piece piece) pieces.add(piece);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        if (entity instanceof Piece piece) pieces.remove(piece);
    }

    @Override
    public void onDeclaredDead() {
        throw new UserError(mesh.id() + " was declared dead; is the machine overloaded?");
    }
}
