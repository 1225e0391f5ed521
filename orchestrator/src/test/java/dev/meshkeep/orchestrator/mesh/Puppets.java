package dev.meshkeep.orchestrator.mesh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.wire.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Puppets that read a mesh's assignments, and heartbeat through Kafka. */
public final class Puppets implements AutoCloseable {
    /** The topic as compaction would leave it. */
    public final Map<String, Assignment> topic = new ConcurrentHashMap<>();

    public final List<Object> log = new CopyOnWriteArrayList<>();
    private final List<Puppet> puppets = new CopyOnWriteArrayList<>();
    private final MeshConfig config;
    private final Thread thread = new Thread(this::perform, "puppets");
    private volatile boolean over;

    public Puppets(MeshConfig config) {
        this.config = config;
        thread.start();
    }

    public Puppet join(String id) {
        Puppet puppet = new Puppet(id, puppets.size() + 1);
        puppets.add(puppet);
        return puppet;
    }

    private void perform() {
        Wire wire = Wire.of(config);
        try (Consumer<byte[], byte[]> consumer = config.consumer(Map.of("auto.offset.reset", "earliest"));
                Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            consumer.assign(List.of(new TopicPartition(config.topics().assignments(), 0)));
            for (long nextNanos = System.nanoTime(); !over; ) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
                    Assignment value =
                            record.value() == null ? null : wire.assignments().decode(record.value());
                    topic.compute(new String(record.key(), UTF_8), (key, old) -> value);
                    if (value != null) log.add(value.getBody());
                }
                if (System.nanoTime() - nextNanos < 0) continue;
                nextNanos = System.nanoTime() + 250_000_000;
                for (Puppet puppet : puppets) {
                    if (puppet.silent) continue;
                    var unused = producer.send(new ProducerRecord<>(
                            config.topics().telemetry(),
                            puppet.id.getBytes(UTF_8),
                            wire.telemetry().encode(puppet.beat(topic))));
                }
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        over = true;
        thread.join();
    }
}
