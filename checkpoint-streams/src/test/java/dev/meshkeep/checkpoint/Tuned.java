package dev.meshkeep.checkpoint;

import dev.meshkeep.checkpoint.topology.CheckpointSettings;
import dev.meshkeep.schemas.Limits;
import java.nio.file.Path;

/** The topology's settings with one changed. */
public final class Tuned {
    private Tuned() {}

    public static CheckpointSettings withMemory(Path folder, long bytes) {
        return of(folder, bytes, false, false);
    }

    public static CheckpointSettings skippingLostInput(Path folder) {
        return of(folder, CheckpointSettings.DEFAULT_MEMORY_BYTES, true, false);
    }

    public static CheckpointSettings alwaysWhole(Path folder) {
        return of(folder, CheckpointSettings.DEFAULT_MEMORY_BYTES, false, true);
    }

    private static CheckpointSettings of(Path folder, long memoryBytes, boolean skipLostInput, boolean alwaysWhole) {
        return new CheckpointSettings(
                folder, Limits.DEFAULT_MAX_STATE_BYTES, memoryBytes, 1, 1, null, "", skipLostInput, alwaysWhole);
    }
}
