package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;

/**
 * With which of its settings a cluster would create a topic. Managed clusters refuse many, each in its own words, so
 * they are tried one by one. A trial creates nothing.
 *
 * @param refused the cluster's reason, by the name of the setting
 * @param obstacle why the mesh cannot have this topic there
 */
public record TopicDryRun(
        TopicSpec topic,
        SortedMap<String, String> accepted,
        SortedMap<String, String> refused,
        Optional<String> obstacle) {

    /** Throws Kafka's {@code AuthorizationException} if this client may not create the topic. */
    public static TopicDryRun of(Admin admin, TopicSpec topic) {
        Optional<String> refusal = Optional.empty();
        // A policy may also insist on a setting, so the search starts from the most that it takes.
        for (Map<String, String> base : List.of(topic.settings(), topic.allRequired(), Map.<String, String>of())) {
            refusal = refusalOf(admin, topic, base);
            if (refusal.isEmpty()) return extend(admin, topic, new TreeMap<>(base));
        }
        return new TopicDryRun(
                topic,
                topic.settings(),
                new TreeMap<>(),
                refusal.map(reason -> "Kafka refuses the topic %s: %s".formatted(topic.name(), reason)));
    }

    /** Whether the cluster understood a request, and will not have it. */
    static boolean isRefusal(ApiException answer) {
        return answer instanceof PolicyViolationException
                || answer instanceof InvalidConfigurationException
                || answer instanceof InvalidRequestException
                || answer instanceof InvalidPartitionsException
                || answer instanceof InvalidReplicationFactorException;
    }

    private static TopicDryRun extend(Admin admin, TopicSpec topic, SortedMap<String, String> accepted) {
        SortedMap<String, String> refused = new TreeMap<>();
        topic.settings().forEach((key, value) -> {
            if (accepted.put(key, value) != null) return;
            refusalOf(admin, topic, accepted).ifPresent(reason -> {
                accepted.remove(key);
                refused.put(key, reason);
            });
        });
        return new TopicDryRun(topic, accepted, refused, unmet(admin, topic, accepted, refused));
    }

    /** A required setting may be refused where the cluster's own value will do. */
    private static Optional<String> unmet(
            Admin admin, TopicSpec topic, Map<String, String> accepted, Map<String, String> refused) {
        for (Map.Entry<String, String> needed : topic.allRequired().entrySet()) {
            String key = needed.getKey();
            if (!refused.containsKey(key)) continue;
            Optional<String> actual;
            try {
                Config would =
                        KafkaFutures.await(validate(admin, topic, accepted).config(topic.name()));
                actual = Optional.ofNullable(would.get(key)).map(ConfigEntry::value);
            } catch (TopicExistsException raced) {
                break;
            }
            if (!TopicSpec.meets(key, needed.getValue(), actual)) {
                return Optional.of("the topic %s needs %s, which Kafka refuses: %s%s"
                        .formatted(topic.name(), needed, refused.get(key), TopicSpec.wayOut(key)));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> refusalOf(Admin admin, TopicSpec topic, Map<String, String> settings) {
        try {
            KafkaFutures.await(validate(admin, topic, settings).all());
            return Optional.empty();
        } catch (TopicExistsException raced) {
            return Optional.empty();
        } catch (ApiException e) {
            if (!isRefusal(e)) throw e;
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static CreateTopicsResult validate(Admin admin, TopicSpec topic, Map<String, String> settings) {
        return admin.createTopics(List.of(topic.toNewTopic(settings)), new CreateTopicsOptions().validateOnly(true));
    }
}
