package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What an operator chooses about a mesh's topics.
 *
 * @param partitions empty for what the mesh has, or for a count that suits the cluster
 * @param replicas empty for three, or as many as there are brokers
 * @param historyWindow how long every version of an entity is kept
 */
public record TopicOptions(
        Optional<Integer> partitions, Optional<Integer> replicas, Duration historyWindow, int maxStateBytes) {

    public static TopicOptions withPartitions(int partitions) {
        return new TopicOptions(
                Optional.of(partitions), Optional.empty(), Duration.ofHours(1), Limits.DEFAULT_MAX_STATE_BYTES);
    }

    /** The topics of a new mesh on a cluster of this size. */
    public List<TopicSpec> topicsFor(Topics names, int brokers) {
        return TopicSpec.all(names, this, partitionsOn(brokers), replicasOn(brokers));
    }

    /** A lone broker fsyncs each partition of a commit in turn, so every further one delays every verdict. */
    int partitionsOn(int brokers) {
        return partitions.orElse(brokers == 1 ? 2 : 12);
    }

    int replicasOn(int brokers) {
        return replicas.orElse(Math.min(3, brokers));
    }
}
