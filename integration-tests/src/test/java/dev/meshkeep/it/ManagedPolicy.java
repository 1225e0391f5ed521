package dev.meshkeep.it;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses topic settings in the manner of the managed service that a topic's name begins with. */
public final class ManagedPolicy implements CreateTopicPolicy, AlterConfigPolicy {
    private static final Set<String> SERVERLESS =
            Set.of("cleanup.policy", "max.message.bytes", "message.timestamp.type", "retention.bytes", "retention.ms");
    private static final Set<String> FIXED_IN_CLOUD =
            Set.of("file.delete.delay.ms", "flush.messages", "unclean.leader.election.enable");
    private static final Map<String, Long> LEAST_IN_CLOUD = Map.of("segment.bytes", 50L << 20, "segment.ms", 600_000L);

    @Override
    public void validate(CreateTopicPolicy.RequestMetadata request) {
        request.configs().forEach((key, value) -> check(request.topic(), key, value));
    }

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata request) {
        request.configs().forEach((key, value) -> check(request.resource().name(), key, value));
    }

    private static void check(String topic, String key, String value) {
        boolean refused = switch (topic.replaceFirst("-.*", "")) {
            case "serverless" ->
                !SERVERLESS.contains(key) || (key.equals("max.message.bytes") && Long.parseLong(value) > 8 << 20);
            case "cloud" ->
                FIXED_IN_CLOUD.contains(key)
                        || (LEAST_IN_CLOUD.containsKey(key) && Long.parseLong(value) < LEAST_IN_CLOUD.get(key));
            case "uncompacted" -> value.equals("compact");
            default -> false;
        };
        if (refused) throw new PolicyViolationException("%s=%s is against the policy".formatted(key, value));
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
