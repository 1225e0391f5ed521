package dev.meshkeep.cache.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class MemoryStoreTest extends StoreContract {
    @Override
    ObjectStore emptyStore() {
        return ObjectStore.memory();
    }

    @Override
    ObjectStore sameStoreAgain() {
        return store;
    }

    @Test
    void takesAQuarterOfTheHeapAtMost() {
        limit(1000, Long.MAX_VALUE, Duration.ZERO);

        assertThat(host.limits().maxTotalBytes()).isEqualTo(Runtime.getRuntime().maxMemory() / 4);
    }
}
