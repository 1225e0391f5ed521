package dev.meshkeep.history.snapshot;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Present;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.transport.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Takes the service's snapshots, and keeps the newest. Safe on any thread. */
public final class Snapshots {
    private static final int ROWS_PER_DISK_CHECK = 256;
    private static final Duration DRAFT_LIFE = Duration.ofHours(6);

    private static final Duration ROLLBACK_PATIENCE = Duration.ofSeconds(30);

    private final MeshConfig config;
    private final Present present;
    private final Supplier<BooleanSupplier> noRollbackFromNow;
    private final SnapshotFolder folder;
    private final int keep;
    private final long reserveBytes;

    /**
     * @param noRollbackFromNow gives what tells, later, whether no rollback has been applied meanwhile
     * @param reserveBytes a snapshot is given up before it leaves less room than this on its disk
     */
    public Snapshots(
            MeshConfig config,
            Present present,
            Supplier<BooleanSupplier> noRollbackFromNow,
            SnapshotFolder folder,
            int keep,
            long reserveBytes) {
        this.config = config;
        this.present = present;
        this.noRollbackFromNow = noRollbackFromNow;
        this.folder = folder;
        this.keep = keep;
        this.reserveBytes = reserveBytes;
    }

    public SnapshotFolder folder() {
        return folder;
    }

    /** The world with every write that is in the log now. It waits for a rollback, of which it could hold a part. */
    public World freshWorld(Selection part) {
        LogPast log = LogPast.beside(present, config);
        Supplier<Optional<World>> attempt = () -> {
            BooleanSupplier isWhole = noRollbackFromNow.get();
            present.commit();
            return log.now(part, isWhole);
        };
        return Retry.every(Duration.ofMillis(200))
                .within(ROLLBACK_PATIENCE)
                .until(attempt, Optional::isPresent)
                .orElseThrow(() -> new UnavailableException("a rollback is under way; try again when it has ended"));
    }

    public synchronized SnapshotFolder.Entry take() throws IOException {
        folder.deleteDraftsOlderThan(DRAFT_LIFE);
        AtomicLong rows = new AtomicLong();
        try (World world = freshWorld(Selection.ALL)) {
            SnapshotFolder.Entry taken = folder.add(world.watched(row -> {
                if (rows.getAndIncrement() % ROWS_PER_DISK_CHECK == 0) checkRoom();
            }));
            folder.keepNewest(keep, world.origin().worldId());
            return taken;
        }
    }

    /** When this world's last snapshot was taken or, before its first, when it began. Empty while it has no record. */
    public OptionalLong lastTakenAt() {
        try (LogReader log = new LogReader(config)) {
            String topic = config.topics().entities();
            String worldId = log.idOf(topic);
            OptionalLong newest = folder.list().stream()
                    .map(SnapshotFolder.Entry::origin)
                    .filter(origin -> origin.worldId().equals(worldId))
                    .mapToLong(Origin::asOf)
                    .filter(asOf -> !SnapshotFolder.isInTheFuture(asOf))
                    .max();
            return newest.isPresent() ? newest : log.firstLoggedAt(log.partitionsOf(topic));
        }
    }

    /** Writes each snapshot again without what has been erased since it was taken. */
    public synchronized void erase(Erasures erasures) throws IOException {
        for (SnapshotFolder.Entry snapshot : folder.list()) {
            long asOf = snapshot.origin().asOf();
            if (asOf <= erasures.latest()) folder.remove(snapshot, row -> erasures.cover(row, asOf));
        }
    }

    private void checkRoom() {
        if (folder.usableBytes() < reserveBytes) {
            throw new UnavailableException(
                    "the disk has no room for a snapshot; free some, or set snapshot.folder or snapshot.keep");
        }
    }
}
