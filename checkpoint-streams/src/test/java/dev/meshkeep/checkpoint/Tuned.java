package dev.meshkeep.checkpoint;

import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.schemas.Limits;
import java.nio.file.Path;

/** The store's settings with one changed. */
public final class Tuned {
    private Tuned() {}

    public static StoreSettings withMemory(Path folder, long bytes) {
        return of(folder, bytes, false, false);
    }

    public static StoreSettings skippingLostInput(Path folder) {
        return of(folder, StoreSettings.DEFAULT_MEMORY_BYTES, true, false);
    }

    public static StoreSettings alwaysWhole(Path folder) {
        return of(folder, StoreSettings.DEFAULT_MEMORY_BYTES, false, true);
    }

    private static StoreSettings of(Path folder, long memoryBytes, boolean skipLostInput, boolean alwaysWhole) {
        return new StoreSettings(
                folder, Limits.DEFAULT_MAX_STATE_BYTES, memoryBytes, 1, 1, null, "", skipLostInput, alwaysWhole);
    }
}
