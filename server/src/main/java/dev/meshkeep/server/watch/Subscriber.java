package dev.meshkeep.server.watch;

import dev.meshkeep.checkpoint.request.ReplyListener;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Ping;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.watch.Copy;
import dev.meshkeep.schemas.watch.Views;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** This instance as one watcher in the store's eyes. After any loss it is broken, and another takes its place. */
final class Subscriber implements Views.Owner, AutoCloseable {
    private static final int WINDOW_BYTES = 4 << 20;

    /** Only for whoever holds the lock of {@link Streams}. */
    final Views views;

    private final Requester requester;
    private volatile boolean broken;

    Subscriber(MeshConfig config, BiConsumer<Subscriber, Reply> onReply, BooleanSupplier hasStreams) {
        requester = Requester.open(config);
        views = new Views(requester.partitions(), WINDOW_BYTES, this);
        requester.listen(new ReplyListener() {
            @Override
            public void accept(Reply reply) {
                if (!broken) onReply.accept(Subscriber.this, reply);
            }

            @Override
            public void missed() {
                broken = true;
            }

            @Override
            public boolean isWaiting() {
                return hasStreams.getAsBoolean();
            }
        });
    }

    boolean isBroken() {
        return broken;
    }

    /** Finds out if the store is down, or if the last replies were lost, which no later one has shown. */
    void probe() {
        for (int partition = 0; partition < requester.partitions(); partition++) send(partition, new Ping());
    }

    @Override
    public void send(int partition, Object body) {
        var unused = requester.ask(partition, body).whenComplete((answer, failure) -> {
            if (failure != null || answer instanceof Refused) broken = true;
        });
    }

    /** Only a game's build knows which types are carriers, so a backend names those that it wants. */
    @Override
    public boolean showsRiders(Copy copy) {
        return false;
    }

    @Override
    public Views.Showing showing(String key, @Nullable Copy copy) {
        return MessageRecords.isKey(key) ? Views.Showing.HIDE : Views.Showing.SHOW;
    }

    /** If the fence does not reach the log, the watches lapse once their window is full. */
    @Override
    public void close() {
        broken = true;
        try (requester) {
            CompletableFuture.completedFuture(new Fence(requester.sender()))
                    .thenComposeAsync(requester::appendToAll)
                    .orTimeout(1, TimeUnit.SECONDS)
                    .exceptionally(failure -> null)
                    .join();
        }
    }
}
