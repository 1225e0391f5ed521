package dev.meshkeep.checkpoint.service;

import java.util.concurrent.atomic.LongAdder;

/** Counts of what the store did. */
record StoreCounters(LongAdder requests, LongAdder versions, LongAdder refusals, LongAdder quarantined) {
    StoreCounters() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
    }

    void moveTo(StoreCounters total) {
        total.requests.add(requests.sumThenReset());
        total.versions.add(versions.sumThenReset());
        total.refusals.add(refusals.sumThenReset());
        total.quarantined.add(quarantined.sumThenReset());
    }
}
