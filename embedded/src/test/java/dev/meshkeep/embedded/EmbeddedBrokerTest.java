package dev.meshkeep.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.QuorumInfo;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
    private static final EmbeddedBroker BROKER = EmbeddedBroker.temporary();

    @AfterAll
    static void stop() {
        BROKER.close();
    }

    @Test
    void aCommittedRecordSurvivesARestart() throws Exception {
        Map<String, Object> client = new HashMap<>(BROKER.clientProperties());
        try (Admin admin = Admin.create(client)) {
            admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1)))
                    .all()
                    .get();
        }
        client.put("transactional.id", "writer");
        try (var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            var unused = producer.send(new ProducerRecord<>("kept", "crate"));
            producer.commitTransaction();
        }

        BROKER.restart();

        client.putAll(Map.of("auto.offset.reset", "earliest", "isolation.level", "read_committed"));
        try (var consumer = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition("kept", 0)));
            assertThat(consumer.poll(Duration.ofSeconds(60)))
                    .extracting(ConsumerRecord::value)
                    .containsExactly("crate");
        }
    }

    @Test
    void bothListenersRefuseAWrongPassword() throws Exception {
        int controllerPort;
        try (Admin admin = Admin.create(new HashMap<>(BROKER.clientProperties()))) {
            QuorumInfo quorum = admin.describeMetadataQuorum().quorumInfo().get();
            controllerPort = quorum.nodes().get(1).endpoints().get(0).port();
        }
        Map<String, Object> toBroker = new HashMap<>(BrokerSettings.forClient(BROKER.port(), "wrong"));
        Map<String, Object> toController = new HashMap<>(BrokerSettings.forClient(controllerPort, "wrong"));
        toController.put("bootstrap.controllers", toController.remove("bootstrap.servers"));
        for (Map<String, Object> client : List.of(toBroker, toController)) {
            try (Admin admin = Admin.create(client)) {
                assertThatThrownBy(() -> admin.describeCluster().nodes().get())
                        .hasCauseInstanceOf(SaslAuthenticationException.class);
            }
        }
    }

    @Test
    void aPortInUseIsNamedBeforeTheFolderIsTouched(@TempDir Path folder) {
        assertThatThrownBy(() -> EmbeddedBroker.on(folder).port(BROKER.port()).start())
                .hasMessageContainingAll("port " + BROKER.port(), "in use");
        assertThat(folder).isEmptyDirectory();
    }
}
