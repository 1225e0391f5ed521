package dev.meshkeep.lab.bench.load;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Draws batches of saves. No entity is twice in a batch, so nobody has anything to coalesce. */
public final class Picks {
    /** Takes an entity's number, and whether only its pose changes. */
    public interface Taker {
        void take(int number, boolean poseOnly);
    }

    private final SplittableRandom random;
    private final double poseOnly;
    private final int[] numbers;

    /** Draws from one of several disjoint shares of the hot entities. */
    public Picks(Traffic traffic, int share, int shares) {
        random = new SplittableRandom(share);
        poseOnly = traffic.poseOnly();
        numbers = IntStream.range(0, traffic.hot())
                .filter(number -> number % shares == share)
                .toArray();
    }

    /** Draws up to so many, and says how many. */
    public int draw(int wanted, Taker taker) {
        int count = Math.min(wanted, numbers.length);
        for (int i = 0; i < count; i++) {
            int other = random.nextInt(i, numbers.length);
            int number = numbers[other];
            numbers[other] = numbers[i];
            numbers[i] = number;
            taker.take(number, random.nextDouble() < poseOnly);
        }
        return count;
    }
}
