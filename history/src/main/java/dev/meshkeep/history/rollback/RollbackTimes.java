package dev.meshkeep.history.rollback;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.RollbackOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;

/** When rollbacks were under way. A rollback is applied key by key, so the log of such a time may have only a part of it. */
public record RollbackTimes(MeshConfig config, Orders orders) {
    /** Tells, later, whether none has been applied since this call. It goes by no clock, as that may have been corrected. */
    public BooleanSupplier noneFromNow() {
        int finished = FinishedRollback.read(config).size();
        return () ->
                orders.unfinished().isEmpty() && FinishedRollback.read(config).size() == finished;
    }

    /** The time itself or, if a rollback was under way then, the last one before at which none was. */
    public long lastWithout(long timeMs) {
        // One is noted as finished before its order goes, so the orders are read first.
        List<FinishedRollback> all = new ArrayList<>();
        for (RollbackOrder order : orders.unfinished())
            all.add(new FinishedRollback(order.getTo(), order.getOrderedAt(), Long.MAX_VALUE));
        all.addAll(FinishedRollback.read(config));
        all.sort(Comparator.comparingLong(FinishedRollback::beganMs).reversed());
        long atMs = timeMs;
        for (FinishedRollback rollback : all) {
            if (rollback.beganMs() <= atMs && atMs < rollback.endedMs()) atMs = rollback.beganMs() - 1;
        }
        return atMs;
    }
}
