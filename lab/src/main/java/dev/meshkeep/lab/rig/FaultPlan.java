package dev.meshkeep.lab.rig;

import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A drill's options for killing and pausing the processes of a mesh. Every kind of fault has its turn before any comes again. */
public final class FaultPlan {
    /** What happens to a process. */
    public enum Kind {
        /** It stays away until its entities are back on the others. */
        KILL_WORKER,
        /** It is killed, and started again at once under its id. */
        RESTART_WORKER,
        /** For less than the timeout. */
        STALL_WORKER,
        /** For more than the timeout, so that it wakes up dead and goes on writing. */
        FREEZE_WORKER,
        /** The broker, the store and the orchestrator at once. */
        KILL_SERVICE,
        FREEZE_SERVICE,
        /** With all its games' incarnations. */
        KILL_SIDECAR,
        /** For more than the timeout. */
        FREEZE_SIDECAR;

        public boolean isOnSidecar() {
            return this == KILL_SIDECAR || this == FREEZE_SIDECAR;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        /** For any kind but those that start a worker or a sidecar again, which only the drill can. */
        public void strike(Rig rig, ServiceProcess service, Child worker, Random random) {
            Duration timeout = service.workerTimeout();
            switch (this) {
                case STALL_WORKER -> pause(rig, worker, timeout.dividedBy(3));
                case FREEZE_WORKER, FREEZE_SIDECAR ->
                    pause(rig, worker, timeout.plusMillis(500 + random.nextInt(1_000)));
                case KILL_SERVICE -> service.restart().awaitReady();
                case FREEZE_SERVICE -> pause(rig, service.process(), Duration.ofMillis(1_000 + random.nextInt(3_000)));
                case KILL_WORKER, RESTART_WORKER, KILL_SIDECAR -> throw new IllegalArgumentException(label());
            }
        }

        private static void pause(Rig rig, Child process, Duration time) {
            process.pause();
            rig.pass(time);
            process.resume();
        }
    }

    private static final int MAX_FAULTS = 1_000;

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "How many kills and pauses. Default: 20, or one of each kind with --quick.")
    private @Nullable Integer faults;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses the faults and their order. By default, a new one.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--quick", description = "One fault of each kind.")
    private boolean quick;

    public long seed() {
        return seed;
    }

    public List<Kind> kinds() {
        return kinds(false);
    }

    public List<Kind> kinds(boolean hasSidecar) {
        List<Kind> all = Stream.of(Kind.values())
                .filter(kind -> hasSidecar || !kind.isOnSidecar())
                .toList();
        int count = faults != null ? faults : quick ? all.size() : 20;
        if (count < 1 || count > MAX_FAULTS) {
            throw new UserError("--faults must be from 1 to %d, not %d".formatted(MAX_FAULTS, count));
        }
        Random random = new Random(seed);
        List<Kind> kinds = new ArrayList<>();
        while (kinds.size() < count) {
            List<Kind> deck = new ArrayList<>(all);
            Collections.shuffle(deck, random);
            kinds.addAll(deck);
        }
        return kinds.subList(0, count);
    }
}
