package dev.meshkeep.checkpoint.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.checkpoint.Tuned;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LargeWorldTest {
    @Test
    void aContainerOfAHundredThousandEntitiesRestoresFromAStoreThatCannotCacheIt() throws Exception {
        try (LiveMesh mesh = new LiveMesh(2)) {
            mesh.start(Tuned.withMemory(mesh.folderOf("only"), StoreSettings.MIN_MEMORY_BYTES));
            RawWorker first = mesh.worker("w1");
            for (int i = 0; i < 100_000; i++) first.send("e" + i, Entities.create(numbered("city", i, 100)));
            assertThat(first.settle()).isEmpty();
            mesh.requester().fence(first.incarnation());

            List<Grant> grants = mesh.worker("w2").claim("city", 1);

            checkGrants(grants, 100_000, "city", 100);
        }
    }

    @Test
    void oneInstanceInheritsThirtyTwoPartitionsOfAWorldLargerThanItsHeapAndStaysUnderItsCeiling() throws Exception {
        int entities = 24_000;
        int stateBytes = 8_000;
        assertThat((long) entities * stateBytes).isGreaterThan((long) ServiceProcess.HEAP_MIB << 20);
        try (LiveMesh mesh = new LiveMesh(32)) {
            StoreService before = mesh.start();
            RawWorker first = mesh.worker("w1");
            for (int i = 0; i < entities; i++) {
                first.send("e" + i, Entities.create(numbered(i < 1_000 ? "vault" : "room" + i % 50, i, stateBytes)));
            }
            assertThat(first.settle()).isEmpty();
            mesh.requester().fence(first.incarnation());
            before.close();

            ServiceProcess heir = new ServiceProcess(mesh, "heir").awaitPartitions(32);

            checkGrants(mesh.worker("w2").claim("vault", 1), 1_000, "vault", stateBytes);
            assertThat(heir.restored()).isGreaterThanOrEqualTo(entities);
            assertThat(heir.peakStoreBytes()).isBetween(ServiceProcess.CEILING_BYTES / 4, ServiceProcess.CEILING_BYTES);
        }
    }

    private static void checkGrants(List<Grant> grants, int count, String container, int stateBytes) {
        assertThat(grants.stream().map(Grant::getKey).distinct().count()).isEqualTo(count);
        assertThat(grants)
                .hasSize(count)
                .allMatch(grant -> grant.getEntity()
                        .equals(numbered(
                                container, Integer.parseInt(grant.getKey().substring(1)), stateBytes)));
    }

    private static Entity numbered(String container, int number, int stateBytes) {
        byte[] state = new byte[stateBytes];
        new SplittableRandom(number).nextBytes(state);
        return Entities.in(container, state);
    }
}
