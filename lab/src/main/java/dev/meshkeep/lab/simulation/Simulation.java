package dev.meshkeep.lab.simulation;

import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.schemas.event.Parked;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One seeded run of a whole mesh: three games play at random while workers, store, orchestrator and broker crash, pause
 * and lag. The guarantees are checked at every event that could break one. Then the faults stop, and the mesh must come
 * to rest with everything alive.
 */
public final class Simulation {
    private static final long SECOND_NANOS = 1_000_000_000L;
    private static final int FAULTY_SECONDS = 20;
    private static final int HEALING_SECONDS = 45;

    private final World world;
    private long steps;

    private Simulation(long seed, @Nullable Consumer<String> trace) {
        world = new World(seed, trace);
    }

    /** Runs on the caller's thread. Runs on different threads share nothing. */
    public static Outcome run(long seed) {
        return run(seed, null);
    }

    /** The same run, with a line for each request, reply, assignment, arrival and departure. */
    public static Outcome run(long seed, @Nullable Consumer<String> trace) {
        Simulation simulation = new Simulation(seed, trace);
        World world = simulation.world;
        Optional<String> violation = Optional.empty();
        try {
            simulation.playAndHeal();
        } catch (Throwable e) {
            String what = e instanceof Guarantee.Violation
                    ? e.getMessage()
                    : Bug.isBehind(e)
                            ? Guarantee.DAMAGE_STAYS_WHERE_IT_BEGAN + ": the game's bug left the worker: " + e
                            : e + " at " + Stream.of(e.getStackTrace()).limit(6).toList();
            violation = Optional.of(
                    String.format(Locale.ROOT, "after %.3f s, %s", world.timeline.elapsedNanos() / 1e9, what));
        }
        return new Outcome(seed, violation, simulation.steps, world.store.digest(), Map.copyOf(world.met));
    }

    private void playAndHeal() {
        Faults faults = new Faults(world);
        Deploy deploy = new Deploy(world);
        world.supervise();
        runSeconds(1);
        faults.start();
        if (world.deploys) deploy.start();
        Operator operator = new Operator(world);
        if (world.random.nextBoolean()) operator.start();
        Races races = new Races(world, operator);
        races.start();
        PostOperator post = new PostOperator(world);
        if (world.messages) post.start();
        runSeconds(FAULTY_SECONDS);
        world.playing = false;
        races.end();
        if (world.messages) post.end();
        faults.heal();
        for (int second = 0; world.deploys && deploy.finish(); second++) {
            Guarantee.NOTHING_IS_STRANDED.require(second < HEALING_SECONDS, "a drain does not end");
            world.supervise();
            runSeconds(1);
        }

        // Rest counts once it has lasted, since a fence or a move may still be on its way.
        int restSeconds = 0;
        for (int second = 0; restSeconds < 3; second++) {
            world.supervise();
            releaseHealthyContainers(second);
            runSeconds(1);
            List<String> lacking = new ArrayList<>(Progress.lacking(world));
            if (!operator.isAtRest()) lacking.add("an operator waits for a result");
            restSeconds = lacking.isEmpty() ? restSeconds + 1 : 0;
            Guarantee.NOTHING_IS_STRANDED.require(second < HEALING_SECONDS || lacking.isEmpty(), "%s", lacking);
        }
        world.store.messages.checkAccounts();
        world.store.checkReplay();
    }

    /** Two crashes in the same second of two restores can be chance, but not once the faults have stopped. */
    private void releaseHealthyContainers(int secondsSinceFaults) {
        for (Parked parked : world.mesh.broker().assigned(Parked.class).toList()) {
            if (world.store.containerOf(world.poison).equals(parked.getContainer())) continue;
            Guarantee.DAMAGE_STAYS_WHERE_IT_BEGAN.require(
                    secondsSinceFaults < 10, "%s is parked, and healthy", parked.getContainer());
            world.mesh.broker().order(Order.unpark(parked.getContainer()));
        }
    }

    private void runSeconds(int seconds) {
        long untilNanos = world.timeline.elapsedNanos() + seconds * SECOND_NANOS;
        while (world.timeline.step(untilNanos)) steps++;
    }
}
