package dev.meshkeep.checkpoint.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class LogTimeTest {
    @Test
    void aTimeAfterTheClockWasCorrectedIsNotTakenForTheMomentItWentWrong() {
        MeshConfig config = MeshConfig.of(EmbeddedBroker.shared().clientProperties());
        TopicPartition partition = new TopicPartition("t" + UUID.randomUUID(), 0);
        long startMs = System.currentTimeMillis() - 86_400_000;
        try (Admin admin = config.admin();
                Producer<byte[], byte[]> producer = config.producer(Map.of());
                LogReader log = new LogReader(config)) {
            KafkaFutures.await(admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1)))
                    .all());
            // One record a second, and the clock is two hours ahead for the second hundred.
            for (int second = 0; second < 300; second++) {
                long atMs = startMs + second * 1_000L + (second / 100 == 1 ? 7_200_000 : 0);
                var unused = producer.send(new ProducerRecord<>(partition.topic(), 0, atMs, null, new byte[0]));
            }
            producer.flush();

            assertThat(log.after(List.of(partition), startMs + 50_000)).containsEntry(partition, 51L);
            assertThat(log.after(List.of(partition), startMs + 250_000)).containsEntry(partition, 251L);
        }
    }
}
