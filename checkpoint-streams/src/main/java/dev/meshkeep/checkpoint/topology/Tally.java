package dev.meshkeep.checkpoint.topology;

import java.util.concurrent.atomic.LongAdder;

/** Counts of what the topology did. */
record Tally(LongAdder requests, LongAdder versions, LongAdder refusals, LongAdder quarantined) {
    Tally() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
    }

    void moveTo(Tally total) {
        total.requests.add(requests.sumThenReset());
        total.versions.add(versions.sumThenReset());
        total.refusals.add(refusals.sumThenReset());
        total.quarantined.add(quarantined.sumThenReset());
    }
}
