package dev.meshkeep.history.snapshot;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** Takes the service's snapshots, and keeps the newest. Safe on any thread. */
public final class Snapshots {
    private static final int ROWS_PER_DISK_CHECK = 256;
    private static final Duration DRAFT_LIFE = Duration.ofHours(6);

    private final MeshConfig config;
    private final Requester requester;
    private final SnapshotFolder folder;
    private final int keep;
    private final long reserveBytes;

    /** @param reserveBytes a snapshot is given up before it leaves less room than this on its disk */
    public Snapshots(MeshConfig config, Requester requester, SnapshotFolder folder, int keep, long reserveBytes) {
        this.config = config;
        this.requester = requester;
        this.folder = folder;
        this.keep = keep;
        this.reserveBytes = reserveBytes;
    }

    public SnapshotFolder folder() {
        return folder;
    }

    /** The world with every write that is in the log now. */
    public World freshWorld(Selection part) {
        UnavailableException.await(requester.barrier());
        return new LogPast(config).now(part);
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
