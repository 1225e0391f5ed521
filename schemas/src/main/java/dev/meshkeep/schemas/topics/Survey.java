package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * A mesh's topics as they are, beside what they should be. Taking one changes nothing.
 *
 * @param layout empty until the mesh has started once
 */
public record Survey(
        Topics names,
        int brokers,
        int partitions,
        Optional<MeshMetadata> layout,
        List<TopicSpec> wanted,
        Map<String, TopicDescription> found,
        Map<String, Config> settings) {

    /** A setting that a topic has another value for. */
    public record Drift(String topic, String key, String wanted, Optional<String> actual) {
        @Override
        public String toString() {
            return actual.isPresent()
                    ? "the topic %s has %s=%s, and needs %s".formatted(topic, key, actual.get(), wanted)
                    : "the topic %s needs %s=%s, and its broker has no such setting".formatted(topic, key, wanted);
        }
    }

    public static Survey take(Admin admin, MeshConfig config, TopicOptions options) {
        Topics names = config.topics();
        int brokers = KafkaFutures.await(admin.describeCluster().nodes()).size();
        Map<String, TopicDescription> found = new HashMap<>();
        Map<String, Config> settings = new HashMap<>();
        var descriptions = admin.describeTopics(names.all()).topicNameValues();
        var configs =
                admin.describeConfigs(names.all().stream().map(Survey::resource).toList());
        descriptions.forEach((topic, answer) -> {
            try {
                TopicDescription description = KafkaFutures.await(answer);
                settings.put(
                        topic,
                        KafkaFutures.await(
                                Objects.requireNonNull(configs.values().get(resource(topic)))));
                found.put(topic, description);
            } catch (UnknownTopicOrPartitionException absent) {
                // It is among the missing ones.
            }
        });
        Optional<MeshMetadata> layout =
                found.containsKey(names.layout()) ? MeshMetadata.read(config) : Optional.empty();
        int partitions = layout.map(MeshMetadata::partitions)
                .or(options::partitions)
                .or(() -> Optional.ofNullable(found.get(names.checkpoints()))
                        .map(topic -> topic.partitions().size()))
                .orElse(options.partitionsOn(brokers));
        List<TopicSpec> wanted = TopicSpec.all(names, options, partitions, options.replicasOn(brokers)).stream()
                .map(topic -> Optional.ofNullable(found.get(topic.name()))
                        .map(actual -> topic.withReplicas(
                                actual.partitions().get(0).replicas().size()))
                        .orElse(topic))
                .toList();
        return new Survey(names, brokers, partitions, layout, wanted, found, settings);
    }

    public List<TopicSpec> missing() {
        return wanted.stream().filter(topic -> !found.containsKey(topic.name())).toList();
    }

    /** The reasons why the mesh must not run on these topics, which no change of a topic's settings removes. */
    public List<String> refusals(TopicOptions options, boolean hasRegistry) {
        List<String> refusals = new ArrayList<>();
        if (options.partitions().orElse(partitions) != partitions) {
            refusals.add(
                    "the mesh '%s' has %d partitions and cannot change to %d; export it and import it into a new mesh"
                            .formatted(
                                    names.mesh(),
                                    partitions,
                                    options.partitions().orElseThrow()));
        }
        for (TopicSpec topic : wanted) {
            TopicDescription actual = found.get(topic.name());
            if (actual != null && actual.partitions().size() != topic.partitions()) {
                refusals.add(("the topic %s has %d partitions, but the mesh '%s' needs the %d that it was made with,"
                                + " or keys would change their partition")
                        .formatted(topic.name(), actual.partitions().size(), names.mesh(), topic.partitions()));
            }
            for (Drift lacking : unmet(topic, topic.allRequired())) {
                if (lacking.actual().isEmpty()) refusals.add(lacking.toString());
            }
            if (actual == null && layout.isPresent() && holdsTheWorld(topic.name())) {
                refusals.add(("the topic %s has been deleted, and part of the world with it;"
                                + " delete the mesh's other topics too, start it, and import a snapshot")
                        .formatted(topic.name()));
            }
        }
        if (!hasRegistry && layout.filter(MeshMetadata::usesRegistry).isPresent()) {
            refusals.add("the mesh '%s' has been written with a schema registry; set schema-registry.url"
                    .formatted(names.mesh()));
        }
        return refusals;
    }

    /** The required settings that must be changed. */
    public List<Drift> drift() {
        return wanted.stream()
                .flatMap(topic -> unmet(topic, topic.allRequired()).stream())
                .filter(setting -> setting.actual().isPresent())
                .toList();
    }

    /** Where the topics keep the past for another time than the options say. */
    public List<Drift> historyDrift() {
        return wanted.stream()
                .flatMap(topic -> unmet(topic, topic.history()).stream())
                .toList();
    }

    /** The required settings that the brokers do not have, and may not need. */
    public Set<String> unreported() {
        Set<String> keys = new TreeSet<>();
        for (TopicSpec topic : wanted) {
            if (!found.containsKey(topic.name())) continue;
            topic.allRequired().keySet().stream()
                    .filter(key -> setting(topic.name(), key).isEmpty())
                    .forEach(keys::add);
        }
        return keys;
    }

    /** Empty if the topic is missing, or its broker has no such setting. */
    public Optional<String> setting(String topic, String key) {
        return Optional.ofNullable(settings.get(topic))
                .map(config -> config.get(key))
                .map(ConfigEntry::value);
    }

    static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    private List<Drift> unmet(TopicSpec topic, Map<String, String> values) {
        if (!found.containsKey(topic.name())) return List.of();
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(one -> new Drift(
                                topic.name(), one.getKey(), one.getValue(), setting(topic.name(), one.getKey())))
                        .filter(one -> !TopicSpec.meets(one.key(), one.wanted(), one.actual()))
                        .toList();
    }

    private boolean holdsTheWorld(String topic) {
        return List.of(names.checkpoints(), names.entities(), names.control(), names.assignments())
                .contains(topic);
    }
}
