package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.lab.bench.load.Meter;
import java.time.Duration;
import java.util.List;

/** One side of {@code bench saves}, with a world stored in it. */
interface Contender extends AutoCloseable {
    /** The numbers of saves in flight that are worth trying, from the least. */
    List<Integer> depths();

    /** How many times as long as the others it needs to reach its speed. */
    default int warmUpFactor() {
        return 1;
    }

    Meter.Result run(int inFlight, Duration warmUp, Duration spell);

    /** How many saves it has counted so far. */
    long counted();

    /** How many the store itself shows: the sum of its versions, beyond the first of each entity. */
    long stored();

    @Override
    void close();
}
