package dev.meshkeep.testkit;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.CancelTimer;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.IntentsDone;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Ping;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.SightingsRead;
import dev.meshkeep.schemas.event.Tick;
import dev.meshkeep.testkit.internal.Broker;
import dev.meshkeep.testkit.internal.Observer;
import dev.meshkeep.testkit.internal.Timeline;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Health;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether a mesh has come to rest. */
final class Quiescence implements Observer {
    /** Longer than a report's way to the orchestrator and the plan that follows from it. */
    private static final Duration STILL = Duration.ofMillis(1_500);

    private static final Set<Class<?>> ROUTINE = Set.of(
            Save.class,
            Peek.class,
            Intent.class,
            IntentsDone.class,
            Ping.class,
            SightingsRead.class,
            Send.class,
            Handled.class,
            CancelTimer.class,
            Tick.class);

    private final Timeline timeline;
    private long disturbedNanos;

    Quiescence(Timeline timeline) {
        this.timeline = timeline;
    }

    void disturb() {
        disturbedNanos = timeline.elapsedNanos();
    }

    @Override
    public void onRequest(int partition, String key, Request request, long logTimeMs) {
        if (!ROUTINE.contains(request.getBody().getClass())) disturb();
    }

    @Override
    public void onAssignment(String key, @Nullable Assignment value) {
        if (key.startsWith(Topics.LEASE_PREFIX) || key.startsWith(Topics.MEMBER_PREFIX)) disturb();
    }

    /** What is not at rest, if anything. */
    Optional<String> unrest(Broker broker, Collection<TestWorker> testWorkers) {
        if (timeline.elapsedNanos() - disturbedNanos < STILL.toNanos())
            return Optional.of("entities or leases keep moving");
        List<TestWorker> present =
                testWorkers.stream().filter(TestWorker::isPresent).toList();
        for (TestWorker testWorker : present) {
            Health health = testWorker.worker.health();
            String id = testWorker.worker.id();
            if (!health.isMember()) return Optional.of(id + " is not admitted");
            if (health.verdictLag().compareTo(STILL.dividedBy(2)) > 0)
                return Optional.of(id + " waits for the service");
            if (!testWorker.worker.containers().stream().allMatch(Container::isReady))
                return Optional.of(id + " is still restoring");
            if (broker.assigned(Lease.class)
                    .anyMatch(lease -> lease.getSuspect() && lease.getOwner() == testWorker.host.incarnation())) {
                return Optional.of(id + " has a suspect container to prove");
            }
        }
        // With nobody to take over, the orchestrator declares nobody dead.
        if (present.isEmpty()) return Optional.empty();
        return broker.assigned(Member.class)
                .filter(member -> member.getState() != MemberState.DEAD)
                .filter(member -> present.stream()
                        .noneMatch(testWorker -> testWorker.host.incarnation() == member.getIncarnation()))
                .map(member -> member.getWorker() + " is away, and not yet fenced")
                .findFirst();
    }
}
