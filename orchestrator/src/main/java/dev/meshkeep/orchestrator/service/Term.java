package dev.meshkeep.orchestrator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Keys;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Leader;
import dev.meshkeep.schemas.wire.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One spell as the leader: the only producer that can commit decisions. */
final class Term implements AutoCloseable {
    final Steps steps;

    private final Topics topics;
    private final Wire wire;
    private final Producer<byte[], byte[]> writer;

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
    }

    long id() {
        return steps.sender();
    }

    /** Ends every earlier term. Whoever has read the record that this writes has read all that they committed. */
    void open(Identity identity) {
        writer.initTransactions();
        commit(List.of(new Decisions.Entry(
                Keys.LEADER,
                new Assignment(
                        System.currentTimeMillis(),
                        new Leader(identity.instance(), id(), identity.lifelineUrl(), identity.lifelineKey())))));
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

    @Override
    public void close() {
        steps.close();
        writer.close(Duration.ZERO);
    }
}
