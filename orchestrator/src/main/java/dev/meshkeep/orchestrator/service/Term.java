package dev.meshkeep.orchestrator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Keys;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Leader;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.wire.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One spell as the leader: the only producer that can commit decisions, and the probes that prove it can hear. */
final class Term implements AutoCloseable {
    private static final long PROBE_NANOS = 250_000_000L;
    private static final long URGENT_PROBE_NANOS = 25_000_000L;
    private static final byte[] PROBE_KEY = Topics.PARTITION_KEY.getBytes(UTF_8);

    final Steps steps;

    private final Topics topics;
    private final Wire wire;
    private final Producer<byte[], byte[]> writer;
    private final Producer<byte[], byte[]> prober;
    private long probedNanos = System.nanoTime() - PROBE_NANOS;

    Term(MeshConfig config, Wire wire) {
        topics = config.topics();
        this.wire = wire;
        steps = new Steps(config);
        writer = config.producer(Map.of(
                "transactional.id",
                OrchestratorService.groupOf(topics),
                "transaction.timeout.ms",
                30_000,
                "max.block.ms",
                15_000,
                "batch.size",
                256 << 10,
                "retry.backoff.ms",
                10,
                "metadata.max.idle.ms",
                Long.MAX_VALUE / 2));
        prober = config.producer(
                Map.of("max.block.ms", 1_000, "request.timeout.ms", 2_000, "delivery.timeout.ms", 3_000));
    }

    long id() {
        return steps.sender();
    }

    /** Ends every earlier term. Whoever has read the record that this writes has read all that they committed. */
    void open(String instance) {
        writer.initTransactions();
        commit(List.of(new Decisions.Entry(
                Keys.LEADER, new Assignment(System.currentTimeMillis(), new Leader(instance, id())))));
    }

    void carryOut(Decisions decisions) {
        if (!decisions.entries().isEmpty()) commit(decisions.entries());
        decisions.steps().forEach(steps::start);
    }

    private void commit(List<Decisions.Entry> entries) {
        writer.beginTransaction();
        for (Decisions.Entry entry : entries) {
            // A send that fails makes the commit fail.
            var unused = writer.send(recordOf(topics, wire, entry));
        }
        writer.commitTransaction();
    }

    static ProducerRecord<byte[], byte[]> recordOf(Topics topics, Wire wire, Decisions.Entry entry) {
        Assignment value = entry.value();
        return new ProducerRecord<>(
                topics.assignments(),
                0,
                entry.key().getBytes(UTF_8),
                value == null ? null : wire.assignments().encode(value));
    }

    /** A probe is a heartbeat without a worker, which carries the term and the time at which it was sent. */
    void probe(int partitions, boolean urgent) {
        long nowNanos = System.nanoTime();
        if (nowNanos - probedNanos < (urgent ? URGENT_PROBE_NANOS : PROBE_NANOS)) return;
        probedNanos = nowNanos;
        byte[] probe =
                wire.telemetry().encode(new Heartbeat("", id(), nowNanos, Phase.RUNNING, "", 0.0, null, List.of()));
        for (int partition = 0; partition < partitions; partition++) {
            var unused = prober.send(new ProducerRecord<>(topics.telemetry(), partition, PROBE_KEY, probe));
        }
    }

    static boolean isProbe(Heartbeat heartbeat) {
        return heartbeat.getWorker().isEmpty();
    }

    static long sentNanos(Heartbeat probe) {
        return probe.getPredecessor();
    }

    @Override
    public void close() {
        steps.close();
        prober.close(Duration.ZERO);
        writer.close(Duration.ZERO);
    }
}
