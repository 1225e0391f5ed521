package dev.meshkeep.server.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.schemas.topics.TopicSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProvisioningTest {
    private static final TopicOptions DEFAULTS =
            new TopicOptions(Optional.empty(), Optional.empty(), Duration.ofHours(1), 1 << 20);

    private final MeshConfig config =
            MeshConfig.of(EmbeddedBroker.shared().clientProperties()).with(MeshConfig.NAME, "m" + UUID.randomUUID());
    private final Topics topics = config.topics();
    private final Admin admin = config.admin();

    @AfterEach
    void close() {
        admin.close();
    }

    @Test
    void topicsThatGrewAreRefusedWithBothCountsEvenIfAllOfThemGrew() throws Exception {
        Provisioning.ensure(config, TopicOptions.withPartitions(4));
        List<String> grown = List.of(topics.checkpoints(), topics.entities(), topics.control(), topics.replies());
        admin.createPartitions(grown.stream().collect(Collectors.toMap(t -> t, t -> NewPartitions.increaseTo(8))))
                .all()
                .get();
        await().until(() ->
                survey().found().get(topics.checkpoints()).partitions().size() == 8);

        assertThatThrownBy(() -> Provisioning.ensure(config, DEFAULTS))
                .hasMessageContainingAll("has 8 partitions", "the 4 ");
        assertThatThrownBy(() -> Provisioning.ensure(config, TopicOptions.withPartitions(8)))
                .hasMessageContaining("has 4 partitions and cannot change to 8");
    }

    @Test
    void aDeletedWorldIsNotReplacedByAnEmptyOne() throws Exception {
        Provisioning.ensure(config, TopicOptions.withPartitions(1));
        admin.deleteTopics(List.of(topics.entities())).all().get();
        await().until(() -> !survey().missing().isEmpty());

        assertThatThrownBy(() -> Provisioning.ensure(config, DEFAULTS))
                .hasMessageContaining(topics.entities() + " has been deleted");
    }

    @Test
    void aTopicMadeByHandKeepsItsPartitionsAndLosesItsExpiry() throws Exception {
        admin.createTopics(List.of(new NewTopic(topics.checkpoints(), 2, (short) 1)))
                .all()
                .get();
        await().until(() -> !survey().drift().isEmpty());

        assertThat(Provisioning.ensure(config, DEFAULTS).partitions()).isEqualTo(2);

        await().until(() -> survey().drift().isEmpty());
        assertThat(survey().setting(topics.checkpoints(), "retention.ms")).contains("-1");
    }

    @Test
    void twoInstancesMayStartAtOnce() {
        CompletableFuture<Survey> other = CompletableFuture.supplyAsync(() -> Provisioning.ensure(config, DEFAULTS));
        assertThat(Provisioning.ensure(config, DEFAULTS).found()).containsOnlyKeys(topics.all());
        assertThat(other.join().found()).containsOnlyKeys(topics.all());
    }

    @Test
    void aWriteIsOnTwoBrokersOrOnADisk() {
        assertThat(TopicSpec.all(topics, DEFAULTS, 4, 3))
                .allSatisfy(topic -> assertThat(topic.settings()).containsEntry("min.insync.replicas", "2"));
        assertThat(TopicSpec.all(topics, DEFAULTS, 4, 1))
                .filteredOn(topic -> !"1".equals(topic.settings().get("flush.messages")))
                .as("the topics that can be made again from the others")
                .extracting(TopicSpec::name)
                .containsExactly(topics.replies());
    }

    @Test
    void aSettingThatTheBrokerLacksStopsTheMeshOnlyIfAGuaranteeRestsOnIt() {
        Survey whole = Provisioning.ensure(config, DEFAULTS);

        Survey asRedpanda = without(whole, "min.compaction.lag.ms", "unclean.leader.election.enable");
        assertThat(asRedpanda.refusals(DEFAULTS, false)).isEmpty();
        assertThat(asRedpanda.historyDrift()).singleElement().asString().contains("no such setting");
        assertThat(asRedpanda.unreported()).containsExactly("unclean.leader.election.enable");
        assertThat(without(whole, "cleanup.policy").refusals(DEFAULTS, false))
                .anyMatch(refusal -> refusal.contains("needs cleanup.policy=compact"));
    }

    private static Survey without(Survey all, String... keys) {
        Map<String, Config> fewer = new HashMap<>(all.settings());
        fewer.replaceAll((topic, settings) -> new Config(settings.entries().stream()
                .filter(entry -> !List.of(keys).contains(entry.name()))
                .toList()));
        return new Survey(all.names(), all.brokers(), all.partitions(), all.layout(), all.wanted(), all.found(), fewer);
    }

    private Survey survey() {
        return Survey.take(admin, config, DEFAULTS);
    }
}
