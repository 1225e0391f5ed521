package dev.meshkeep.orchestrator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.wire.Wire;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes the probes that prove an orchestrator can hear. A probe is a heartbeat without a worker, which carries its
 * sender and the time at which it was sent. A standby probes too, so that it takes the lead knowing who has been silent.
 */
final class Prober implements AutoCloseable {
    private static final long EVERY_NANOS = 250_000_000L;
    private static final long URGENT_NANOS = 25_000_000L;
    private static final byte[] KEY = Topics.PARTITION_KEY.getBytes(UTF_8);

    private final long id = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    private final String topic;
    private final int partitions;
    private final Wire wire;
    private final Producer<byte[], byte[]> producer;
    private long probedNanos = System.nanoTime() - EVERY_NANOS;
    private boolean probedAsLeader;

    Prober(MeshConfig config, Wire wire, int partitions) {
        this.topic = config.topics().telemetry();
        this.partitions = partitions;
        this.wire = wire;
        producer = config.producer(
                Map.of("max.block.ms", 1_000, "request.timeout.ms", 2_000, "delivery.timeout.ms", 3_000));
    }

    void probeIfDue(boolean leading, boolean urgent) {
        long nowNanos = System.nanoTime();
        if (leading == probedAsLeader && nowNanos - probedNanos < (urgent ? URGENT_NANOS : EVERY_NANOS)) return;
        probedNanos = nowNanos;
        probedAsLeader = leading;
        Phase phase = leading ? Phase.RUNNING : Phase.JOINING;
        byte[] probe =
                wire.telemetry().encode(new Heartbeat("", id, nowNanos, phase, "", 0.0, null, List.of(), "", ""));
        for (int partition = 0; partition < partitions; partition++) {
            var unused = producer.send(new ProducerRecord<>(topic, partition, KEY, probe));
        }
    }

    boolean sent(Heartbeat probe) {
        return probe.getIncarnation() == id;
    }

    static boolean isProbe(Heartbeat heartbeat) {
        return heartbeat.getWorker().isEmpty();
    }

    static boolean isFromALeader(Heartbeat probe) {
        return probe.getPhase() == Phase.RUNNING;
    }

    static long sentNanos(Heartbeat probe) {
        return probe.getPredecessor();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
