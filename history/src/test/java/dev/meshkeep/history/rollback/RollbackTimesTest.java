package dev.meshkeep.history.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.history.replay.Present;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.snapshot.SnapshotFolder;
import dev.meshkeep.history.snapshot.Snapshots;
import dev.meshkeep.schemas.event.PartnerPolicy;
import dev.meshkeep.schemas.event.RollbackOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RollbackTimesTest {
    @AutoClose
    private final LiveMesh mesh = new LiveMesh(1);

    private final Orders orders = mesh.own(new Orders(mesh.config()));
    private final RollbackTimes times = new RollbackTimes(mesh.config(), orders);

    @Test
    void aTimeWithinRollbacksMovesToBeforeThem() {
        new FinishedRollback(1, 100, 200).write(mesh.config());
        new FinishedRollback(1, 150, 300).write(mesh.config());
        orders.add(orderedAt(1_000));

        assertThat(LongStream.of(99, 100, 250, 300, 999, 5_000).map(times::lastWithout))
                .containsExactly(99L, 99L, 99L, 300L, 999L, 999L);
    }

    @Test
    void aSnapshotWaitsForTheRestOfARollback(@TempDir Path folder) throws IOException {
        Present present = new Present(mesh.start().reader(), mesh.requester());
        RollbackOrder order = orderedAt(System.currentTimeMillis());
        orders.add(order);
        mesh.store(Map.of("first", Entities.in("yard", new byte[0])));
        AtomicInteger attempts = new AtomicInteger();
        Supplier<BooleanSupplier> finishingAtTheSecond = () -> {
            if (attempts.incrementAndGet() == 2) {
                mesh.store(Map.of("second", Entities.in("yard", new byte[0])));
                new FinishedRollback(order.getTo(), order.getOrderedAt(), Long.MAX_VALUE).write(mesh.config());
                orders.remove(order);
            }
            return times.noneFromNow();
        };

        Snapshots snapshots =
                new Snapshots(mesh.config(), present, finishingAtTheSecond, new SnapshotFolder(folder, "m"), 1, 0);

        assertThat(snapshots.take().count()).isEqualTo(2);
    }

    private static RollbackOrder orderedAt(long atMs) {
        return Orders.of(atMs, Selection.of(null, "yard", null), 1, PartnerPolicy.REFUSE, "test", atMs);
    }
}
