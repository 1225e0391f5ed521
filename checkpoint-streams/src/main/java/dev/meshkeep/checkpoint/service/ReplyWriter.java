package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.ReplySink;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.wire.Framing;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Sends one task's replies at once, outside its transaction. After one has failed it sends no other, and lets nothing commit. */
final class ReplyWriter implements ReplySink {
    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final Framing<Reply> framing;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback onLanded = (landed, failed) -> failure.compareAndSet(null, failed);

    ReplyWriter(Producer<byte[], byte[]> producer, String topic, Framing<Reply> framing) {
        this.producer = producer;
        this.topic = topic;
        this.framing = framing;
    }

    /** The producer that an instance's tasks share. It never gives up, since a gap would end the workers that see it. */
    static Producer<byte[], byte[]> openProducer(MeshConfig config, int partitions, int maxStateBytes) {
        return config.producer(Map.of(
                "client.id",
                config.topics().replies(),
                "batch.size",
                Math.min(1 << 20, (8 << 20) / partitions),
                "buffer.memory",
                Math.max(32L << 20, 4L * Limits.maxMessageBytes(maxStateBytes)),
                "send.buffer.bytes",
                -1,
                "retry.backoff.ms",
                20,
                "metadata.max.idle.ms",
                Long.MAX_VALUE / 2,
                "delivery.timeout.ms",
                Integer.MAX_VALUE));
    }

    @Override
    public void send(long receiver, Reply reply) {
        checkSound();
        byte[] key = Topics.hex(receiver).getBytes(UTF_8);
        var unused = producer.send(new ProducerRecord<>(topic, key, framing.encode(reply)), onLanded);
    }

    /** Returns once Kafka has every reply. Nobody would send them again after the commit. */
    void flush() {
        producer.flush();
        checkSound();
    }

    private void checkSound() {
        Exception failed = failure.get();
        if (failed != null) throw new KafkaException("Kafka did not take a reply", failed);
    }
}
