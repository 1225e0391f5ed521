package dev.meshkeep.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.ReplyOrder;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Barrier;
import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.Committed;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.PlaceClaim;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** An incarnation that speaks the protocol by hand, so that a test can also break it. */
public final class RawWorker implements AutoCloseable {
    private final long incarnation = new Random().nextLong(1, Long.MAX_VALUE);
    private final Topics topics;
    private final int partitions;
    private final Producer<byte[], byte[]> producer;
    private final Consumer<byte[], byte[]> consumer;
    private final byte[] name = Topics.hex(incarnation).getBytes(UTF_8);
    private final ReplyOrder order = new ReplyOrder();
    private long sequence;

    RawWorker(MeshConfig config, int partitions, String id) {
        this.topics = config.topics();
        this.partitions = partitions;
        producer = config.producer(Map.of());
        consumer = config.consumer(Map.of("fetch.max.wait.ms", 50));
        TopicPartition replies = new TopicPartition(topics.replies(), Topics.partitionOf(name, partitions));
        consumer.assign(List.of(replies));
        consumer.seekToEnd(List.of(replies));
        consumer.position(replies);
        for (int partition = 0; partition < partitions; partition++) send(partition, new Hello(id));
    }

    public long incarnation() {
        return incarnation;
    }

    public long nextSequence() {
        return sequence + 1;
    }

    public void send(String key, Object body) {
        sendRaw(Topics.partitionOf(key, partitions), key.getBytes(UTF_8), encode(body, false));
    }

    public void send(int partition, Object body) {
        sendRaw(partition, null, encode(body, false));
    }

    public byte[] encode(Object body, boolean wantsAck) {
        return Wire.singleObject().checkpoints().encode(new Request(incarnation, ++sequence, wantsAck, false, body));
    }

    public void sendRaw(int partition, byte[] key, byte[] value) {
        var unused = producer.send(new ProducerRecord<>(topics.checkpoints(), partition, key, value));
    }

    /** Returns once all that was sent is in the log, judged or not. */
    public void flush() {
        producer.flush();
    }

    /** Waits until all that was sent is committed, and gives the bodies of the replies other than acks. */
    public List<Object> settle() {
        for (int partition = 0; partition < partitions; partition++)
            sendRaw(partition, null, encode(new Barrier(), true));
        List<Object> bodies = new ArrayList<>();
        long deadline = System.nanoTime() + LiveMesh.PATIENCE.toNanos();
        for (int acks = 0; acks < partitions; ) {
            assertThat(System.nanoTime() - deadline).as("the wait for verdicts").isNegative();
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                if (!Arrays.equals(record.key(), name)) continue;
                Reply reply = Wire.singleObject().replies().decode(record.value());
                if (order.turnOf(reply) == ReplyOrder.Turn.REPEAT) continue;
                Object body = reply.getBody();
                if (body instanceof Committed) {
                    acks++;
                } else if (!(body instanceof Ack)) {
                    bodies.add(body);
                }
            }
        }
        return bodies;
    }

    /** Claims a container from every partition, page by page. */
    public List<Grant> claim(String container, long leaseEpoch) {
        List<Grant> grants = new ArrayList<>();
        List<PlaceClaim> place = List.of(new PlaceClaim(Places.container(container), leaseEpoch, false));
        for (int partition = 0; partition < partitions; partition++) {
            String after = "";
            do {
                send(partition, new Claim(place, after));
                Page page = (Page) settle().get(0);
                grants.addAll(page.getGrants());
                after = page.getAfter();
            } while (!after.isEmpty());
        }
        return grants;
    }

    @Override
    public void close() {
        producer.close();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
