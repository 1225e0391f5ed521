package dev.meshkeep.testkit.internal;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.MemoryLedger;
import dev.meshkeep.schemas.event.EntityRecord;

/** A ledger that publishes its versions, as the store does through its changelog. */
final class ObservedLedger extends MemoryLedger {
    private final int partition;
    private final Observer observer;

    ObservedLedger(int partition, Observer observer) {
        this.partition = partition;
        this.observer = observer;
    }

    @Override
    public void put(String key, EntityRecord record, Header header) {
        super.put(key, record, header);
        observer.onVersion(partition, key, record);
    }

    @Override
    public void remove(String key) {
        super.remove(key);
        observer.onVersion(partition, key, null);
    }
}
