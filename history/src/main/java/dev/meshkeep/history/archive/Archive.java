package dev.meshkeep.history.archive;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.ScannedIndex;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.replay.WorldIndex;
import dev.meshkeep.history.snapshot.SnapshotFolder;
import dev.meshkeep.history.snapshot.SnapshotReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every place that keeps the past, and the choice among them. What was erased comes from none. */
public final class Archive {
    /** The clock of whoever asks may be a little ahead. */
    private static final long FUTURE_MS = 60_000;

    /**
     * The world at a time.
     *
     * @param past the store that has every version since, or null if the world is from a snapshot
     */
    public record Moment<T>(T world, @Nullable Past past) {}

    private final List<? extends Past> pasts;
    private final SnapshotFolder snapshots;
    private final Supplier<Erasures> erasures;

    /** @param pasts the most exact one first */
    public Archive(List<? extends Past> pasts, SnapshotFolder snapshots, Supplier<Erasures> erasures) {
        this.pasts = List.copyOf(pasts);
        this.snapshots = snapshots;
        this.erasures = erasures;
    }

    /**
     * The world at a time or, if only snapshots reach back so far, at the last one before it. Its origin says which.
     *
     * @throws IllegalArgumentException with what is kept, if the time is outside it
     */
    public World at(long timeMs, Selection part) {
        Erasures erased = erasures.get();
        return erased.from(
                choose(timeMs, (past, atMs) -> past.at(atMs, part), part::of).world());
    }

    /** The same for one who begins with a part, and may then ask for any key. */
    public Moment<WorldIndex> indexAt(long timeMs, Selection part) {
        Erasures erased = erasures.get();
        return choose(
                timeMs,
                (past, atMs) -> past.indexAt(atMs, part, erased),
                snapshot -> new ScannedIndex(erased.from(snapshot), part));
    }

    private <T> Moment<T> choose(long timeMs, BiFunction<Past, Long, T> exact, Function<World, T> ofSnapshot) {
        long nowMs = System.currentTimeMillis();
        if (timeMs > nowMs + FUTURE_MS)
            throw new IllegalArgumentException(Instant.ofEpochMilli(timeMs) + " is in the future");
        List<String> kept = new ArrayList<>();
        for (Past past : pasts) {
            long sinceMs;
            try {
                sinceMs = past.keptSince();
            } catch (UnavailableException e) {
                // An older world from a snapshot must not stand in for one that is kept, and merely out of reach.
                if (!past.isLost()) throw e;
                kept.add("%s has another world's past".formatted(past.source()));
                continue;
            }
            if (timeMs >= sinceMs) return new Moment<>(exact.apply(past, Math.min(timeMs, nowMs)), past);
            kept.add("%s keeps it since %s".formatted(past.source(), Instant.ofEpochMilli(sinceMs)));
        }
        Optional<SnapshotFolder.Entry> snapshot = snapshots.latestAt(timeMs);
        if (snapshot.isPresent())
            return new Moment<>(
                    ofSnapshot.apply(SnapshotReader.of(snapshot.get().file())), null);
        kept.add(snapshots.list().stream()
                .findFirst()
                .map(oldest -> "the oldest snapshot is of "
                        + Instant.ofEpochMilli(oldest.origin().asOf()))
                .orElse("there is no snapshot"));
        throw new IllegalArgumentException("the world of %s is outside what is kept: %s"
                .formatted(Instant.ofEpochMilli(timeMs), String.join("; ", kept)));
    }

    /** The stores that keep versions, the most exact one first. */
    public List<? extends Past> pasts() {
        return pasts;
    }
}
