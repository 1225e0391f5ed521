package dev.meshkeep.checkpoint.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReplyRetentionTest {
    @AutoClose
    private final LiveMesh mesh = new LiveMesh(1);

    @Test
    void aReplyGoesOnlyAfterItsTimeInRoundsThatKafkaAnswered() {
        String replies = mesh.config().topics().replies();
        try (Admin admin = mesh.config().admin();
                Producer<byte[], byte[]> producer = mesh.config().producer(Map.of())) {
            ReplyRetention retention = new ReplyRetention(admin, mesh.config().topics(), 1);
            KafkaFutures.await(producer.send(new ProducerRecord<>(replies, new byte[] {1})));
            for (int i = 0; i < ReplyRetention.KEPT.dividedBy(ReplyRetention.ROUND); i++) retention.round();
            KafkaFutures.await(producer.send(new ProducerRecord<>(replies, new byte[] {2})));
            assertThat(mesh.read(replies)).hasSize(2);

            retention.round();

            assertThat(mesh.read(replies)).extracting(reply -> reply.value()[0]).containsExactly((byte) 2);
        }
    }
}
