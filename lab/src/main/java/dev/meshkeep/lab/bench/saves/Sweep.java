package dev.meshkeep.lab.bench.saves;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A contender's rate against its latency.
 *
 * @param best the fastest point that stayed within the limit for a whole long spell, if any did
 */
record Sweep(List<Point> curve, @Nullable Point best) {
    static final int LIMIT_P99_MS = 100;

    record Point(int inFlight, @JsonUnwrapped Meter.Result figures) {
        boolean isWithinLimit() {
            return figures.p99Ms() <= LIMIT_P99_MS;
        }
    }

    /** Tries each depth briefly and the best at length, and throws unless the store has every save that was counted. */
    static Sweep of(String name, Contender contender, Duration spell) {
        Duration trial = spell.dividedBy(10);
        List<Integer> depths = contender.depths();
        contender.run(depths.get(depths.size() / 2), Duration.ZERO, trial.multipliedBy(contender.warmUpFactor()));
        List<Point> curve = depths.stream()
                .map(depth -> new Point(depth, contender.run(depth, trial.dividedBy(5), trial)))
                .toList();
        List<Point> candidates = curve.stream()
                .filter(Point::isWithinLimit)
                .sorted(Comparator.comparingLong(point -> -point.figures.savesPerSecond()))
                .toList();
        Point best = null;
        for (int i = 0; best == null && i < candidates.size(); i++) {
            int depth = candidates.get(i).inFlight;
            Point sustained = new Point(depth, contender.run(depth, trial.dividedBy(5), spell));
            if (sustained.isWithinLimit()) best = sustained;
        }
        long stored = contender.stored();
        if (stored != contender.counted())
            throw new UserError("counted %d saves, but %s has %d".formatted(contender.counted(), name, stored));
        return new Sweep(curve, best);
    }

    long bestPerSecond() {
        return best == null ? 0 : best.figures.savesPerSecond();
    }
}
