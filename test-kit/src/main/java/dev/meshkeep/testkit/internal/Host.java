package dev.meshkeep.testkit.internal;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A worker's process, as the mesh sees it: it can be paused, cut off or killed. */
public final class Host implements Network {
    private static final long IDLE_NANOS = 1_000_000;

    private final MemoryMesh mesh;
    private final RandomGenerator random;
    private volatile @Nullable MemoryLink link;
    private int stalledPartition = -1;
    private boolean paused;
    private boolean cutOff;
    private boolean crashed;

    Host(MemoryMesh mesh, RandomGenerator random) {
        this.mesh = mesh;
        this.random = random;
    }

    @Override
    public Link connect(long incarnation) {
        MemoryLink opened = new MemoryLink(mesh, this, incarnation);
        link = opened;
        return opened;
    }

    @Override
    public long nanoTime() {
        return mesh.timeline().nanoTime();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public CompletableFuture<QueryPage> query(EntityQuery query) {
        return MemoryQueries.ask(mesh, this::isConnected, query);
    }

    @Override
    public void idle() {
        mesh.timeline().runFor(IDLE_NANOS);
    }

    /** Work that takes longer than this in real time, or waits for the game, goes on beside virtual time. */
    @Override
    public void expect(Future<?> work) {
        mesh.timeline().submit(() -> {
            try {
                work.get(10, TimeUnit.SECONDS);
            } catch (ExecutionException | CancellationException | TimeoutException forTheGameToHear) {
                // Its promise reports the outcome.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Its latest incarnation. */
    public long incarnation() {
        return requireNonNull(link).incarnation;
    }

    /** Whether its game gets frames. */
    public boolean isRunning() {
        return !paused && !crashed;
    }

    public boolean isCrashed() {
        return crashed;
    }

    public boolean isConnected() {
        return isRunning() && !cutOff;
    }

    public void setPaused(boolean stands) {
        paused = stands;
    }

    public void setCutOff(boolean unreachable) {
        cutOff = unreachable;
    }

    /** Holds up its writes to one partition, as a slow leader does; -1 lets them go on. */
    public void stall(int partition) {
        stalledPartition = partition;
    }

    boolean reaches(int partition) {
        return isConnected() && partition != stalledPartition;
    }

    public void breakLink() {
        mesh.timeline().submit(requireNonNull(link)::fail);
    }

    /** As when a lone broker loses power: replies are the one thing that it does not flush. */
    public void loseReplies() {
        mesh.timeline().submit(requireNonNull(link)::loseRepliesOnTheirWay);
    }

    public void crash() {
        crashed = true;
        mesh.timeline().submit(requireNonNull(link)::sever);
    }
}
