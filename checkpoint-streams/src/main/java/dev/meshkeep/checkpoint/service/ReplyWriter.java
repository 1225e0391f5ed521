package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.ReplySink;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.wire.Framing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Sends one task's replies outside its transaction. Those to one record of the log leave together, since the broker pays by the
 * request. After one has failed it sends no other, and lets nothing commit.
 */
final class ReplyWriter implements ReplySink {
    private static final int MAX_GATHERED_BYTES = 256 << 10;

    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final Framing<Reply> framing;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback onLanded = (landed, failed) -> failure.compareAndSet(null, failed);

    private final List<ProducerRecord<byte[], byte[]>> gathered = new ArrayList<>();
    private int gatheredBytes;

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
        byte[] value = framing.encode(reply);
        gathered.add(new ProducerRecord<>(topic, Topics.hex(receiver).getBytes(UTF_8), value));
        gatheredBytes += value.length;
        if (gatheredBytes >= MAX_GATHERED_BYTES) release();
    }

    /** Hands the producer what has gathered. */
    void release() {
        for (ProducerRecord<byte[], byte[]> reply : gathered) {
            checkSound();
            var unused = producer.send(reply, onLanded);
        }
        gathered.clear();
        gatheredBytes = 0;
    }

    /** Returns once Kafka has every reply. Nobody would send them again after the commit. */
    void flush() {
        release();
        producer.flush();
        checkSound();
    }

    private void checkSound() {
        Exception failed = failure.get();
        if (failed != null) throw new KafkaException("Kafka did not take a reply", failed);
    }
}
