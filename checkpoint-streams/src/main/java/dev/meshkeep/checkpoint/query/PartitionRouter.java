package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.query.Query.Answer;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.request.SharedBarrier;
import dev.meshkeep.transport.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Gets a query to whoever has its partition, behind a barrier, and tries again while partitions move. */
final class PartitionRouter {
    static final long NO_BARRIER = -1;

    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Requester requester;
    private final LocalPartitions local;
    private final Peers peers;
    private final Duration timeout;
    private final SharedBarrier<List<Long>> everywhere;
    private final List<SharedBarrier<Long>> single;

    PartitionRouter(Requester requester, LocalPartitions local, Peers peers, Duration timeout) {
        this.requester = requester;
        this.local = local;
        this.peers = peers;
        this.timeout = timeout;
        everywhere = new SharedBarrier<>(() -> {
            List<CompletableFuture<Long>> offsets =
                    IntStream.range(0, partitions()).mapToObj(this::append).toList();
            return CompletableFuture.allOf(offsets.toArray(CompletableFuture[]::new))
                    .thenApply(done ->
                            offsets.stream().map(CompletableFuture::join).toList());
        });
        single = IntStream.range(0, requester.partitions())
                .mapToObj(partition -> new SharedBarrier<>(() -> append(partition)))
                .toList();
    }

    int partitions() {
        return requester.partitions();
    }

    /** The offsets of barriers that were written after this call began, by partition. */
    List<Long> barriers() {
        return everywhere.await();
    }

    long barrier(int partition) {
        return single.get(partition).await();
    }

    long deadlineNanos() {
        return System.nanoTime() + timeout.toNanos();
    }

    Answer ask(int partition, long barrierOffset, Query query, long deadlineNanos) {
        Query.Addressed addressed = new Query.Addressed(partition, barrierOffset, query);
        AtomicReference<UnavailableException> failure = new AtomicReference<>();
        Supplier<Optional<Answer>> attempt = () -> {
            // The partition's last owner may have taken the barrier with it. Any later one serves as well.
            if (failure.get() != null && barrierOffset != NO_BARRIER) barrier(partition);
            try {
                return Optional.of(local.has(partition) ? local.answer(addressed) : peers.ask(addressed));
            } catch (UnavailableException e) {
                failure.set(e);
                return Optional.empty();
            }
        };
        return Retry.every(PAUSE)
                .within(Duration.ofNanos(deadlineNanos - System.nanoTime()))
                .until(attempt, Optional::isPresent)
                .orElseThrow(() -> Objects.requireNonNull(failure.get()));
    }

    private CompletableFuture<Long> append(int partition) {
        return requester.appendBarrier(partition).orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
