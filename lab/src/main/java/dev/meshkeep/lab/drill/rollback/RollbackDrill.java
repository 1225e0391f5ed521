package dev.meshkeep.lab.drill.rollback;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep drill rollback}. */
@Command(
        name = "rollback",
        description = "Roll a container back during play, kill the service half-way now and then, and count the gold.")
public final class RollbackDrill implements Callable<Integer> {
    private static final long GOLD = (long) Market.PURSES * Market.GOLD_EACH;
    private static final int MAX_ROLLBACKS = 1_000;
    private static final int KILL_EVERY = 3;
    private static final Duration GOES_BACK_BY = Duration.ofSeconds(2);

    @Mixin
    private Output output;

    @Option(names = "--rollbacks", paramLabel = "N", description = "How many. Default: 20, or 3 with --quick.")
    private @Nullable Integer rollbacks;

    @Option(names = "--quick", description = "Three rollbacks, of which one is killed.")
    private boolean quick;

    /**
     * @param killed where the rollback stood when the service was killed, or empty
     * @param stored the gold in the store afterwards
     * @param alive the gold in the game
     * @param undone whether the store shows that it went back
     */
    record Round(String killed, boolean undone, long stored, long alive, long trades, long tookMs) {
        boolean isExact() {
            return undone && stored == GOLD && alive == GOLD;
        }
    }

    @Override
    public Integer call() {
        int count = rollbacks != null ? rollbacks : quick ? KILL_EVERY : 20;
        if (count < 1 || count > MAX_ROLLBACKS)
            throw new UserError("--rollbacks must be from 1 to %d, not %d".formatted(MAX_ROLLBACKS, count));
        try (Rig rig = new Rig();
                Stage stage = new Stage(rig)) {
            List<Round> rounds = new ArrayList<>();
            for (int number = 1; number <= count; number++) {
                // By turns before its decision, and as soon as a part of it is stored.
                Stage.Kill kill = number % KILL_EVERY != 0
                        ? Stage.Kill.NEVER
                        : number / KILL_EVERY % 2 == 0 ? Stage.Kill.WHILE_PLANNING : Stage.Kill.WHILE_APPLYING;
                Round round = stage.round(GOES_BACK_BY, kill);
                rounds.add(round);
                output.progress("%2d: %d gold stored and %d alive, after %d ms%s%s"
                        .formatted(
                                number,
                                round.stored(),
                                round.alive(),
                                round.tookMs(),
                                round.undone() ? "" : "; nothing went back",
                                round.killed().isEmpty() ? "" : "; killed " + round.killed()));
            }
            long exact = rounds.stream().filter(Round::isExact).count();
            long killed =
                    rounds.stream().filter(round -> !round.killed().isEmpty()).count();
            long trades = rounds.get(count - 1).trades();
            output.result(
                    Map.of("rollbacks", count, "exact", exact, "killed", killed, "trades", trades, "rounds", rounds),
                    out -> out.printf(
                            "The gold was exact after %d of %d rollbacks, through %d trades. %d were killed half-way, and finished by themselves.%n",
                            exact, count, trades, killed));
            if (exact == count) return 0;
            output.progress("The logs and the data are in " + rig.keep());
            return 1;
        }
    }
}
