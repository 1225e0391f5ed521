package dev.meshkeep.worker.internal.log;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.LeaseEpoch;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.RollbackOrder;
import dev.meshkeep.schemas.event.SplitGroups;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.link.Incoming;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the assignments topic has said so far: who is a member, and who has each container. */
public final class Directory {
    public final SchemaCatalog catalog = new SchemaCatalog();
    private final Map<String, Lease> leases = new HashMap<>();
    private final Map<Long, Member> members = new HashMap<>();
    private final Map<String, RollbackOrder> rollbacks = new HashMap<>();
    private Set<Long> splitGroups = Set.of();
    private long leaseEpochSeen;

    public void apply(Incoming.Assigned record) {
        String key = record.key();
        Object body = record.assignment() == null ? null : record.assignment().getBody();
        catalog.apply(body);
        if (body instanceof Lease lease) {
            leases.put(lease.getContainer().getId(), lease);
            leaseEpochSeen = Math.max(leaseEpochSeen, lease.getEpoch());
        } else if (body instanceof LeaseEpoch highest) {
            leaseEpochSeen = Math.max(leaseEpochSeen, highest.getEpoch());
        } else if (body instanceof Member member) {
            members.put(member.getIncarnation(), member);
        } else if (body instanceof RollbackOrder order) {
            rollbacks.put(key, order);
        } else if (body == null && key.startsWith(Topics.ROLLBACK_PREFIX)) {
            rollbacks.remove(key);
        } else if (body instanceof SplitGroups split) {
            splitGroups = Set.copyOf(split.getGroups());
        } else if (body == null && key.startsWith(Topics.LEASE_PREFIX)) {
            leases.remove(key.substring(Topics.LEASE_PREFIX.length()));
        } else if (body == null && key.startsWith(Topics.MEMBER_PREFIX)) {
            members.remove(Long.parseUnsignedLong(key.substring(Topics.MEMBER_PREFIX.length()), 16));
        }
    }

    /** While a rollback has stopped a container, it has no owner. */
    public @Nullable Lease lease(String container) {
        Lease lease = leases.get(container);
        if (lease == null || rollbacks.isEmpty()) return lease;
        boolean stopped = rollbacks.values().stream().anyMatch(order -> covers(order, lease.getContainer()));
        return stopped ? Lease.newBuilder(lease).setOwner(0).build() : lease;
    }

    /** The ids of the containers that an incarnation owns, stopped or not, in order. */
    public List<String> containersOf(long incarnation) {
        return leases.values().stream()
                .filter(lease -> lease.getOwner() == incarnation)
                .map(lease -> lease.getContainer().getId())
                .sorted()
                .toList();
    }

    private static boolean covers(RollbackOrder order, ContainerSpec container) {
        return switch (order.getTarget()) {
            case ENTITY -> false;
            case CONTAINER -> order.getName().equals(container.getId());
            case SCOPE -> order.getName().equals(container.getScope());
        };
    }

    public @Nullable Member member(long incarnation) {
        return members.get(incarnation);
    }

    /** Nothing for an incarnation that is dead or dying. */
    public Optional<Holder> holder(long incarnation) {
        Member member = members.get(incarnation);
        return member != null && member.getState() == MemberState.ACTIVE
                ? Optional.of(new Holder(member.getWorker(), member.getAddress()))
                : Optional.empty();
    }

    /** In the order of their incarnations. */
    public Stream<Member> activeMembers() {
        return members.values().stream()
                .filter(member -> member.getState() == MemberState.ACTIVE)
                .sorted(Comparator.comparingLong(Member::getIncarnation));
    }

    /** The other members that could take something over. */
    public Stream<Member> successorsOf(long incarnation) {
        return activeMembers().filter(member -> member.getIncarnation() != incarnation && !member.getLeaving());
    }

    public boolean isSplit(long group) {
        return splitGroups.contains(group);
    }

    public long leaseEpochSeen() {
        return leaseEpochSeen;
    }
}
