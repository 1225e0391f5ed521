package dev.meshkeep.testkit.internal;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.planner.ContainerState;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A broker, a store and an orchestrator on one timeline. The same seed and calls give the same run. */
public final class MemoryMesh {
    private final Timeline timeline;
    private final Conditions conditions;
    private final SplittableRandom random;
    private final OrchestratorSettings settings;
    private final List<ContainerState> world;
    private final Broker broker;
    private final SimulatedStore storeService;
    private @Nullable Leader leader;

    /** @param originMs the Unix time at the timeline's start */
    public MemoryMesh(
            Timeline timeline,
            long originMs,
            SplittableRandom random,
            Conditions conditions,
            OrchestratorSettings settings,
            List<ContainerState> world,
            Observer observer) {
        this.timeline = timeline;
        this.conditions = conditions;
        this.random = random;
        this.settings = settings;
        this.world = List.copyOf(world);
        broker = new Broker(timeline, observer, settings.partitions(), originMs);
        storeService = new SimulatedStore(timeline, conditions, broker, observer);
    }

    public Timeline timeline() {
        return timeline;
    }

    public Broker broker() {
        return broker;
    }

    public SimulatedStore storeService() {
        return storeService;
    }

    public Leader leader() {
        return requireNonNull(leader, "no orchestrator has been started");
    }

    /** Starts an orchestrator, which deposes any other. */
    public void startOrchestrator() {
        leader = new Leader(this, new Orchestrator(settings, world, 1), random.nextLong(1, Long.MAX_VALUE));
    }

    public Host newHost() {
        return newHost(random.split());
    }

    /** For a host on another thread, which must not share this mesh's source of chance. */
    public Host newHost(RandomGenerator own) {
        return new Host(this, own);
    }

    Conditions conditions() {
        return conditions;
    }

    RandomGenerator random() {
        return random;
    }
}
