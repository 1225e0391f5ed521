package dev.meshkeep.orchestrator.service;

import dev.meshkeep.schemas.MeshConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer group on the one partition of the assignments topic: whoever has it should lead. The group only chooses;
 * the transactional id is what keeps two leaders from both writing.
 */
final class Election implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final TopicPartition seat;
    private final Consumer<byte[], byte[]> member;

    /** @param instance as a static member, a process that was killed gets its seat back without a timeout */
    Election(MeshConfig config, String instance) {
        seat = new TopicPartition(config.topics().assignments(), 0);
        member = config.consumer(Map.of(
                "group.id",
                OrchestratorService.groupOf(config.topics()),
                "group.instance.id",
                instance,
                "group.protocol",
                "classic",
                "partition.assignment.strategy",
                CooperativeStickyAssignor.class.getName(),
                "session.timeout.ms",
                6_000,
                "heartbeat.interval.ms",
                500,
                "max.poll.interval.ms",
                30_000,
                "auto.offset.reset",
                "latest"));
        member.subscribe(List.of(seat.topic()));
    }

    boolean isChosen() {
        member.poll(Duration.ZERO);
        member.pause(member.assignment());
        return member.assignment().contains(seat);
    }

    /** Throws unless the group still agrees. A process that was paused would otherwise depose its successor. */
    void confirm() {
        member.commitSync(Map.of(seat, new OffsetAndMetadata(0)), PATIENCE);
    }

    @Override
    public void close() {
        member.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(PATIENCE));
    }
}
