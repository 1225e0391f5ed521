package dev.meshkeep.history.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotFolderTest {
    private record Empty(Origin origin) implements World {
        @Override
        public void forEach(Consumer<Row> action) {}

        @Override
        public void close() {}
    }

    @Test
    void snapshotsFromAClockThatWasAheadPushOutNoNewOne(@TempDir Path path) throws IOException {
        SnapshotFolder folder = new SnapshotFolder(path, "mesh");
        long nowMs = System.currentTimeMillis();
        long aheadMs = nowMs + Duration.ofDays(1).toMillis();
        for (long asOf : List.of(aheadMs, aheadMs + 1, nowMs))
            folder.add(new Empty(new Origin("kafka", asOf, "world")));

        folder.keepNewest(2, "world");

        assertThat(folder.list()).extracting(entry -> entry.origin().asOf()).containsExactly(nowMs, aheadMs + 1);
    }
}
