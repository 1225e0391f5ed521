package dev.meshkeep.sidecar;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Wakes a worker's thread for whatever comes from the mesh, so that a verdict does not wait for the game's next frame. */
final class WakingNetwork implements Network {
    private static final int ROW_BYTES = 1 << 10;

    private final Network mesh;
    private final Runnable wake;
    private final AtomicLong unpolledBytes = new AtomicLong();
    private @Nullable Link link;

    WakingNetwork(Network mesh, Runnable wake) {
        this.mesh = mesh;
        this.wake = wake;
    }

    /** About how much the results of other threads take that have come since the last {@link #polling}. */
    long unpolledBytes() {
        return unpolledBytes.get();
    }

    void polling() {
        unpolledBytes.set(0);
    }

    String describeSilence() {
        return requireNonNull(link).describeSilence();
    }

    @Override
    public Link connect(long incarnation) {
        Link connected = mesh.connect(incarnation);
        connected.whenIncoming(wake);
        link = connected;
        return connected;
    }

    @Override
    public RandomGenerator random() {
        return mesh.random();
    }

    @Override
    public void expect(Future<?> work) {
        if (work instanceof CompletableFuture<?> future) {
            var unused = future.whenComplete((result, thrown) -> {
                unpolledBytes.addAndGet(sizeOf(result));
                wake.run();
            });
        }
    }

    @Override
    public CompletableFuture<QueryPage> query(EntityQuery query) {
        return mesh.query(query);
    }

    private static long sizeOf(@Nullable Object result) {
        if (result instanceof Optional<?> found) return sizeOf(found.orElse(null));
        if (result instanceof QueryPage page)
            return (long) ROW_BYTES * page.rows().size();
        return result instanceof byte[] bytes ? bytes.length : 0;
    }
}
