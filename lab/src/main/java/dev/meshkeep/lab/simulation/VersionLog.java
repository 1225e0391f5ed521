package dev.meshkeep.lab.simulation;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.rollback.FinishedRollback;
import dev.meshkeep.history.rollback.RestorePoint;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.RollbackOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The past of a simulated world, for its rollbacks. Its clock is the number of versions so far. */
final class VersionLog implements RestorePoint.Since {
    private static final int MOMENTS_KEPT = 8;

    /** The world at a time when every request had been judged. */
    record Moment(long time, List<Row> rows) implements dev.meshkeep.history.replay.World {
        @Override
        public Origin origin() {
            return new Origin("simulation", time, "");
        }

        @Override
        public void forEach(Consumer<Row> action) {
            rows.forEach(action);
        }

        @Override
        public void close() {}
    }

    final List<Moment> moments = new ArrayList<>();

    private final List<Version> atomicSaves = new ArrayList<>();
    private final List<Version> messages = new ArrayList<>();
    private final Map<String, EntityRecord> storedMessages = new TreeMap<>();
    private final List<FinishedRollback> rollbacks = new ArrayList<>();
    private long time;

    long now() {
        return time;
    }

    long tick() {
        return ++time;
    }

    void add(String key, EntityRecord record) {
        tick();
        if (MessageRecords.isKey(key)) {
            messages.add(new Version(key, time, time, record));
            storedMessages.compute(key, (same, old) -> record.getChange() == Change.DELETED ? null : record);
        }
        if (record.getTransaction() != null) atomicSaves.add(new Version(key, time, time, record));
    }

    void keep(Map<String, EntityRecord> records) {
        moments.add(new Moment(
                tick(),
                Stream.concat(records.entrySet().stream(), storedMessages.entrySet().stream())
                        .map(one -> new Row(one.getKey(), one.getValue()))
                        .toList()));
        if (moments.size() > MOMENTS_KEPT) moments.remove(0);
    }

    void applied(RollbackOrder order) {
        rollbacks.add(new FinishedRollback(order.getTo(), order.getOrderedAt(), tick()));
    }

    @Override
    public void atomicSaves(long after, Consumer<Version> action) {
        atomicSaves.stream().filter(version -> version.loggedAt() > after).forEach(action);
    }

    @Override
    public void messages(long after, Set<String> keys, Consumer<Version> action) {
        messages.stream()
                .filter(version -> version.loggedAt() > after && keys.contains(version.key()))
                .forEach(action);
    }

    @Override
    public List<FinishedRollback> rollbacks() {
        return rollbacks;
    }

    @Override
    public Erasures erasures() {
        return Erasures.NONE;
    }
}
