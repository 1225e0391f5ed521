package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Tells a process that runs no part of the store which instance has a partition. The consumer group knows each partition's
 * member, and each instance writes its address into the layout topic.
 */
public final class StoreDirectory implements AutoCloseable {
    private static final String KEY_PREFIX = "store/1/";
    private static final long FRESH_NANOS = 250_000_000;
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final String group;
    private final TopicPartition layout;
    private final Admin admin;
    private final Consumer<byte[], byte[]> consumer;
    private final Map<String, URI> addresses = new HashMap<>();
    private final Map<Integer, String> instances = new HashMap<>();
    private long lookedNanos = System.nanoTime() - FRESH_NANOS;

    StoreDirectory(MeshConfig config) {
        group = config.topics().mesh();
        layout = new TopicPartition(config.topics().layout(), 0);
        admin = config.admin();
        consumer = config.consumer(Map.of("auto.offset.reset", "earliest"));
        consumer.assign(List.of(layout));
    }

    /** Records where the instance with these settings is reached. */
    public static void announce(MeshConfig config, StoreSettings settings) {
        String key = KEY_PREFIX + StreamsSettings.instanceId(settings.stateFolder());
        byte[] address = String.valueOf(settings.advertisedUrl()).getBytes(UTF_8);
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            KafkaFutures.await(
                    producer.send(new ProducerRecord<>(config.topics().layout(), key.getBytes(UTF_8), address)));
        }
    }

    /** The answer may be out of date. That instance then refuses the query, and the reader asks again. */
    synchronized Optional<URI> ownerOf(int partition) {
        if (System.nanoTime() - lookedNanos >= FRESH_NANOS) {
            try {
                readAssignment();
                readAddresses();
            } catch (KafkaException e) {
                throw new UnavailableException("cannot find the store's instances: " + e.getMessage(), e);
            } finally {
                lookedNanos = System.nanoTime();
            }
        }
        return Optional.ofNullable(instances.get(partition)).map(addresses::get);
    }

    /** A group that is rebalancing shows no assignment. Most partitions stay where they were, so we keep the last. */
    private void readAssignment() {
        var options = new DescribeConsumerGroupsOptions().timeoutMs((int) TIMEOUT.toMillis());
        for (var found : KafkaFutures.await(
                        admin.describeConsumerGroups(List.of(group), options).all())
                .values()) {
            for (MemberDescription member : found.members()) {
                // Kafka Streams adds the thread's number to the instance's id.
                String instance = member.groupInstanceId().orElse("").replaceFirst("-\\d+$", "");
                member.assignment().topicPartitions().forEach(held -> instances.put(held.partition(), instance));
            }
        }
    }

    private void readAddresses() {
        long end = consumer.endOffsets(List.of(layout), TIMEOUT).getOrDefault(layout, 0L);
        long startNanos = System.nanoTime();
        while (consumer.position(layout, TIMEOUT) < end && System.nanoTime() - startNanos < TIMEOUT.toNanos()) {
            for (ConsumerRecord<byte[], byte[]> entry : consumer.poll(Duration.ofMillis(100))) {
                String key = new String(entry.key(), UTF_8);
                if (key.startsWith(KEY_PREFIX)) {
                    addresses.put(key.substring(KEY_PREFIX.length()), URI.create(new String(entry.value(), UTF_8)));
                }
            }
        }
    }

    @Override
    public synchronized void close() {
        admin.close(Duration.ZERO);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
