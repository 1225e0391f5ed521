package dev.meshkeep.history.snapshot;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Versions;
import dev.meshkeep.history.replay.World;
import java.util.ArrayList;
import java.util.List;

/** An entity as each snapshot has it. A version's time is its snapshot's, and finding it takes a pass over that file. */
public record SnapshotVersions(SnapshotFolder folder) implements Versions {
    @Override
    public String source() {
        return "snapshots";
    }

    @Override
    public long keptSince() {
        return folder.list().stream()
                .mapToLong(snapshot -> snapshot.origin().asOf())
                .min()
                .orElse(0);
    }

    @Override
    public List<Version> versionsOf(String key, long untilMs, int limit) {
        List<SnapshotFolder.Entry> snapshots = folder.list();
        List<Version> versions = new ArrayList<>();
        for (int i = snapshots.size() - 1; i >= 0 && versions.size() < limit; i--) {
            long asOf = snapshots.get(i).origin().asOf();
            if (asOf > untilMs) continue;
            try (World world = SnapshotReader.of(snapshots.get(i).file())) {
                world.only(row -> row.key().equals(key))
                        .forEach(row -> versions.add(new Version(key, asOf, asOf, row.record())));
            }
        }
        return versions;
    }
}
