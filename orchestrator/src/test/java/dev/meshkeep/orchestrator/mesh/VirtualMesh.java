package dev.meshkeep.orchestrator.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Wanted;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** An orchestrator, its topic and some puppets, in virtual time. It checks the order of the protocol at every record. */
final class VirtualMesh {
    static final long STEP_MS = 50;

    /** The topic as compaction leaves it. */
    final Map<String, Assignment> topic = new LinkedHashMap<>();

    final List<Decisions.Entry> log = new ArrayList<>();
    final List<Puppet> puppets = new ArrayList<>();
    final List<Decisions.Step> waiting = new ArrayList<>();
    final List<Decisions.Step> done = new ArrayList<>();
    final Map<String, Integer> partitions = new HashMap<>();
    final Set<Integer> deaf = new HashSet<>();

    OrchestratorSettings settings = OrchestratorSettings.of(4, 1 << 20);
    Orchestrator orchestrator;
    long term = 1_000_000;
    long nowMs;
    long clockErrorMs;
    boolean brokerUp = true;
    boolean storeUp = true;

    private long highestEpoch;

    VirtualMesh(int containers) {
        restart(row(containers));
    }

    /** A mesh of these workers, dealt and measured. */
    static VirtualMesh settled(int containers, String... workers) {
        VirtualMesh mesh = new VirtualMesh(containers);
        Arrays.stream(workers).forEach(mesh::join);
        mesh.run(6_000);
        return mesh;
    }

    static List<ContainerState> row(int containers) {
        return IntStream.range(0, containers)
                .mapToObj(i -> ContainerState.of("c" + i, "", new Box(32 + 64 * i, 0, 32, 64, 64, 64), Hint.NONE))
                .toList();
    }

    static Wanted chunk(String id, String scope, int x, String follows) {
        return new Wanted(
                new ContainerSpec(id, scope, "", List.of(32.0 + 64 * x, 0.0, 32.0), List.of(64.0, 64.0, 64.0), ""),
                follows);
    }

    /** A successor takes over from the compacted topic. Its predecessor's steps are lost. */
    void restart(List<ContainerState> world) {
        standBy(world);
        orchestrator.lead(++term);
        decide();
    }

    /** The leader is gone, and another instance follows the topics. */
    void standBy(List<ContainerState> world) {
        waiting.clear();
        orchestrator = new Orchestrator(settings, world, 2);
        topic.forEach((key, value) -> orchestrator.replay(key, value, nanos()));
    }

    Puppet join(String id) {
        Puppet puppet = new Puppet(id, puppets.size() + 1);
        puppets.add(puppet);
        return puppet;
    }

    Puppet puppet(String id) {
        return puppets.stream()
                .filter(puppet -> puppet.id.equals(id))
                .reduce((a, b) -> b)
                .orElseThrow();
    }

    void order(Order order) {
        append(order.at(nowMs));
    }

    long nanos() {
        // Near the end of the range, as a monotonic clock may be.
        return Long.MAX_VALUE - 20_000_000_000L + nowMs * 1_000_000;
    }

    void run(long ms) {
        for (long end = nowMs + ms; nowMs < end; ) step();
    }

    /** Returns the milliseconds that it took. */
    long runUntil(BooleanSupplier condition) {
        long start = nowMs;
        while (!condition.getAsBoolean()) {
            assertThat(nowMs - start).as("virtual milliseconds waited").isLessThan(200_000);
            step();
        }
        return nowMs - start;
    }

    private void step() {
        nowMs += STEP_MS;
        boolean beat = nowMs % 250 == 0;
        for (Puppet puppet : puppets) {
            int partition = partitions.getOrDefault(puppet.id, 0);
            if (beat && brokerUp && !puppet.silent && !deaf.contains(partition))
                orchestrator.heard(puppet.beat(topic), partition, nanos());
        }
        if (brokerUp && (beat || orchestrator.awaitsProbe(nanos()))) {
            for (int partition = 0; partition < 2; partition++) {
                if (!deaf.contains(partition)) orchestrator.listened(partition, nanos(), nanos());
            }
        }
        if (brokerUp && storeUp) {
            for (Decisions.Step step : waiting) {
                if (step instanceof Decisions.FenceStep fence) orchestrator.fenced(fence.incarnation());
                if (step instanceof Decisions.ClearStep clear) orchestrator.cleared(clear.id(), 42);
            }
            done.addAll(waiting);
            waiting.clear();
        }
        decide();
    }

    private void decide() {
        Decisions decisions = orchestrator.decide(nanos(), nowMs + clockErrorMs);
        decisions.entries().forEach(this::append);
        waiting.addAll(decisions.steps());
    }

    private void append(Decisions.Entry entry) {
        Assignment was = topic.remove(entry.key());
        if (entry.value() != null) {
            if (entry.value().getBody() instanceof Lease lease)
                check(was == null ? null : (Lease) was.getBody(), lease);
            if (was != null
                    && was.getBody() instanceof Member old
                    && entry.value().getBody() instanceof Member member) {
                assertThat(List.of(old.getState(), member.getState()))
                        .as("a member's change of state")
                        .isIn(
                                List.of(
                                        MemberState.ACTIVE,
                                        member.getLeaving() && !old.getLeaving()
                                                ? MemberState.ACTIVE
                                                : MemberState.DYING),
                                List.of(MemberState.ACTIVE, MemberState.DYING),
                                List.of(MemberState.DYING, MemberState.DEAD));
                if (member.getState() == MemberState.DEAD)
                    assertThat(done).contains(new Decisions.FenceStep(member.getIncarnation()));
            }
            topic.put(entry.key(), entry.value());
        } else if (was != null && was.getBody() instanceof Lease lease) {
            assertThat(isFenced(lease.getOwner()))
                    .as("a removed lease has no live owner")
                    .isTrue();
        }
        log.add(entry);
        orchestrator.replay(entry.key(), entry.value(), nanos());
    }

    private void check(Lease was, Lease lease) {
        if (was != null && was.getEpoch() == lease.getEpoch()) {
            assertThat(lease.getOwner()).isEqualTo(was.getOwner());
            return;
        }
        assertThat(lease.getEpoch()).as("a new lease epoch").isGreaterThan(highestEpoch);
        highestEpoch = lease.getEpoch();
        if (lease.getOwner() != 0)
            assertThat(member(lease.getOwner()).getState()).isEqualTo(MemberState.ACTIVE);
        if (was == null) return;
        long occupant = was.getDrainingFrom() != 0 ? was.getDrainingFrom() : was.getOwner();
        if (!isFenced(occupant) && occupant != lease.getOwner())
            assertThat(lease.getDrainingFrom()).as("who must drain first").isEqualTo(occupant);
    }

    private boolean isFenced(long incarnation) {
        return member(incarnation) == null || member(incarnation).getState() == MemberState.DEAD;
    }

    Member member(long incarnation) {
        return body(Keys.member(incarnation), Member.class);
    }

    MemberState state(Puppet puppet) {
        return member(puppet.incarnation) == null
                ? null
                : member(puppet.incarnation).getState();
    }

    Lease lease(String container) {
        return body(Keys.lease(container), Lease.class);
    }

    <T> T body(String key, Class<T> type) {
        return topic.containsKey(key) ? type.cast(topic.get(key).getBody()) : null;
    }

    List<Lease> leases() {
        return topic.values().stream()
                .map(Assignment::getBody)
                .filter(Lease.class::isInstance)
                .map(Lease.class::cast)
                .toList();
    }

    /** The containers that a worker may claim. */
    List<String> ownedBy(Puppet puppet) {
        return leases().stream()
                .filter(lease -> lease.getOwner() == puppet.incarnation && lease.getDrainingFrom() == 0)
                .map(lease -> lease.getContainer().getId())
                .sorted()
                .toList();
    }

    long highestEpoch() {
        return highestEpoch;
    }

    MeshView view() {
        return orchestrator.view(scope -> true, nanos());
    }
}
