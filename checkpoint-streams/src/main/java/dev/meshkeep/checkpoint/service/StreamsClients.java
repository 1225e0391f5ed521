package dev.meshkeep.checkpoint.service;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** The Kafka clients of the store. */
final class StreamsClients extends DefaultKafkaClientSupplier {
    private final Set<Producer<?, ?>> producers = Collections.newSetFromMap(new WeakHashMap<>());
    private final Set<Consumer<?, ?>> consumers = Collections.newSetFromMap(new WeakHashMap<>());

    @Override
    public synchronized Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        Producer<byte[], byte[]> producer = new StreamsProducer(settings);
        producers.add(producer);
        return producer;
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        return newConsumer(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
        return newConsumer(settings);
    }

    /** Ends every call that waits in a client, as one does for as long as the clock was set back. */
    synchronized void breakWaits() {
        consumers.forEach(Consumer::wakeup);
        producers.forEach(producer -> producer.close(Duration.ZERO));
    }

    private synchronized Consumer<byte[], byte[]> newConsumer(Map<String, Object> settings) {
        Consumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
                    @Override
                    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                        try {
                            return super.poll(timeout);
                        } catch (WakeupException broken) {
                            return ConsumerRecords.empty();
                        }
                    }
                };
        consumers.add(consumer);
        return consumer;
    }
}
