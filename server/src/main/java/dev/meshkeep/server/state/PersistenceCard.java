package dev.meshkeep.server.state;

import dev.meshkeep.checkpoint.service.StoreStats;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code persistence} member of the state. The store counts as connected while a fresh read comes back, which takes
 * the log and every partition of the store. Such a read is made only while someone asks, once a second at most.
 */
public final class PersistenceCard implements Supplier<PersistenceCard.Facts> {
    private static final long FRESH_NANOS = 1_000_000_000L;
    private static final long SILENT_NANOS = 3_000_000_000L;
    private static final long WAIT_MS = 400;

    /**
     * How the store stands.
     *
     * @param entities in the whole mesh, or null if that cannot be told
     * @param reason why it is not connected, or empty
     * @param here this instance's share of the store, or null if it runs none
     */
    public record Facts(
            String mode,
            String backend,
            boolean connected,
            @Nullable Long entities,
            String reason,
            int partitions,
            @Nullable StoreStats here) {}

    private record Reading(long atNanos, @Nullable Long entities, String trouble) {}

    private final String mode;
    private final String backend;
    private final int partitions;
    private final Supplier<@Nullable Long> count;
    private final Supplier<@Nullable StoreStats> here;
    private CompletableFuture<Reading> pending = CompletableFuture.completedFuture(unanswered());
    private Reading last = unanswered();

    /**
     * Describes a store.
     *
     * @param mode {@code embedded} or {@code cluster}
     * @param count makes a fresh read, and may block or throw; it gives null on an instance that cannot count
     */
    public PersistenceCard(
            String mode,
            String backend,
            int partitions,
            Supplier<@Nullable Long> count,
            Supplier<@Nullable StoreStats> here) {
        this.mode = mode;
        this.backend = backend;
        this.partitions = partitions;
        this.count = count;
        this.here = here;
    }

    @Override
    public Facts get() {
        Reading reading = latest().join();
        return new Facts(
                mode, backend, reading.trouble.isEmpty(), reading.entities, reading.trouble, partitions, here.get());
    }

    private synchronized CompletableFuture<Reading> latest() {
        if (pending.isDone()) last = pending.join();
        long ageNanos = System.nanoTime() - last.atNanos;
        if (pending.isDone() && ageNanos >= FRESH_NANOS)
            pending = CompletableFuture.supplyAsync(this::read, PersistenceCard::inBackground);
        if (ageNanos < SILENT_NANOS) return CompletableFuture.completedFuture(last);
        return pending.copy().completeOnTimeout(unanswered(), WAIT_MS, TimeUnit.MILLISECONDS);
    }

    private Reading read() {
        try {
            Long entities = count.get();
            return new Reading(System.nanoTime(), entities, "");
        } catch (RuntimeException e) {
            return new Reading(System.nanoTime(), null, String.valueOf(e.getMessage()));
        }
    }

    private static Reading unanswered() {
        return new Reading(System.nanoTime() - SILENT_NANOS, null, "the store has not answered yet");
    }

    private static void inBackground(Runnable read) {
        Thread thread = new Thread(read, "meshkeep-store-probe");
        thread.setDaemon(true);
        thread.start();
    }
}
