package dev.meshkeep.lab.simulation;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.testkit.internal.Conditions;
import java.util.random.RandomGenerator;

/** A network that is mostly quick, and now and then very slow, until it is healed. */
final class NetworkDelays implements Conditions {
    private final RandomGenerator random;
    private final long usualNanos;
    private boolean healed;

    NetworkDelays(RandomGenerator random) {
        this.random = random;
        usualNanos = random.nextLong(2, 60) * 1_000_000;
    }

    void heal() {
        healed = true;
    }

    @Override
    public long delayNanos() {
        if (healed) return random.nextLong(5_000_000);
        int luck = random.nextInt(400);
        return random.nextLong(luck == 0 ? 3_000_000_000L : luck < 12 ? 400_000_000 : usualNanos);
    }

    @Override
    public int intentBytes() {
        return random.nextInt(3) == 0 ? 1 : AtomicParts.PAGE_BYTES;
    }

    @Override
    public boolean compacts() {
        return random.nextBoolean();
    }

    @Override
    public boolean splitsWrites() {
        return random.nextBoolean();
    }
}
