package dev.meshkeep.orchestrator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Leader;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.schemas.wire.Wire;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One orchestrator, from the start of the assignments topic until something fails. It follows both topics, so that as
 * a standby it knows what the leader knows. Its thread and readers take turns by locking it, never across I/O.
 */
final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration IDLE_POLL = Duration.ofMillis(20);
    private static final Duration BUSY_POLL = Duration.ofMillis(3);

    final Orchestrator orchestrator;
    final Timeline timeline = new Timeline();
    final Silences silences = new Silences();

    /** The offset after the last assignment that was applied. */
    volatile long applied;
    /** It has read what was there when it started, and has heard from a leader since. */
    volatile boolean ready;
    /** When a probe last showed that Kafka works and someone leads. */
    volatile long probedNanos;

    volatile String leader = "";

    private final MeshConfig config;
    private final Identity identity;
    private final Wire wire;
    private final Consumer<byte[], byte[]> consumer;
    private final TopicPartition assignments;
    private final Prober prober;
    private final long backlog;
    private @Nullable Term term;
    private boolean urgent;

    Session(
            MeshConfig config,
            Wire wire,
            OrchestratorSettings settings,
            List<ContainerState> world,
            Identity identity) {
        this.config = config;
        this.identity = identity;
        this.wire = wire;
        assignments = new TopicPartition(config.topics().assignments(), 0);
        consumer = config.consumer(Map.of("max.poll.records", 5_000));
        try {
            List<TopicPartition> telemetry = consumer
                    .partitionsFor(config.topics().telemetry(), PATIENCE)
                    .stream()
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList();
            if (telemetry.isEmpty())
                throw new KafkaException("there is no topic " + config.topics().telemetry());

            List<TopicPartition> all =
                    Stream.concat(Stream.of(assignments), telemetry.stream()).toList();
            consumer.assign(all);
            Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(all, PATIENCE));
            backlog = Objects.requireNonNull(ends.remove(assignments));
            ends.forEach(consumer::seek);
            consumer.seekToBeginning(List.of(assignments));
            orchestrator = new Orchestrator(settings, world, telemetry.size());
            prober = new Prober(config, wire, telemetry.size());
        } catch (RuntimeException e) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
            throw e;
        }
    }

    /** Listens for a moment, decides, and commits. Returns false once another instance has taken the lead. */
    boolean turn(Election election) {
        boolean chosen = election.isChosen();
        if (term == null && chosen) {
            election.confirm();
            term = new Term(config, wire);
            term.open(identity);
        } else if (term != null && !chosen) {
            return false;
        }
        Iterable<ConsumerRecord<byte[], byte[]>> records =
                consumer.poll(!ready || urgent || (term != null && term.steps.isBusy()) ? BUSY_POLL : IDLE_POLL);
        Decisions decisions;
        synchronized (this) {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (!record.topic().equals(assignments.topic())) {
                    hear(record);
                } else if (!follow(record)) {
                    return false;
                }
            }
            if (term != null) term.steps.report(orchestrator);
            decisions = orchestrator.decide(System.nanoTime(), System.currentTimeMillis());
            urgent = orchestrator.awaitsProbe(System.nanoTime());
            if (ready) silences.look(orchestrator, System.currentTimeMillis());
        }
        if (term != null && orchestrator.isLeading()) term.carryOut(decisions);
        prober.probeIfDue(orchestrator.isLeading(), urgent);
        if (!ready && probedNanos != 0) ready = consumer.position(assignments, PATIENCE) >= backlog;
        return true;
    }

    private boolean follow(ConsumerRecord<byte[], byte[]> record) {
        applied = record.offset() + 1;
        if (record.key() == null) return true;
        String key = new String(record.key(), UTF_8);
        try {
            Assignment value =
                    record.value() == null ? null : wire.assignments().decode(record.value());
            if (value != null && value.getBody() instanceof Leader next) {
                if (orchestrator.isLeading()) return false;
                leader = next.getInstance();
                if (term != null && next.getTerm() == term.id()) {
                    orchestrator.lead(term.id());
                    LOG.info("This instance leads the {}", config);
                }
            }
            orchestrator.replay(key, value, System.nanoTime());
            Header by = record.headers().lastHeader(OrchestratorService.BY);
            MeshEvent event = timeline.add(
                    record.offset(),
                    record.timestamp(),
                    key,
                    value,
                    by == null || by.value() == null ? "" : new String(by.value(), UTF_8));
            if (event != null && orchestrator.isLeading() && value != null && value.getBody() instanceof Member)
                LOG.info("{}", event.text());
            if (event != null && orchestrator.isLeading() && value != null && value.getBody() instanceof Parked)
                LOG.error("{}", event.text());
        } catch (UndecodableException e) {
            // Skipping it could lease one container twice.
            throw new IllegalStateException(
                    "offset %d of %s cannot be read: %s".formatted(record.offset(), record.topic(), e.getMessage()), e);
        }
        return true;
    }

    private void hear(ConsumerRecord<byte[], byte[]> record) {
        long nowNanos = System.nanoTime();
        try {
            Heartbeat heartbeat = wire.telemetry().decode(Objects.requireNonNullElse(record.value(), new byte[0]));
            if (!Prober.isProbe(heartbeat)) {
                orchestrator.heard(heartbeat, record.partition(), nowNanos);
                return;
            }
            if (Prober.isFromALeader(heartbeat)) probedNanos = nowNanos;
            if (prober.sent(heartbeat))
                orchestrator.listened(record.partition(), Prober.sentNanos(heartbeat), nowNanos);
        } catch (UndecodableException e) {
            orchestrator.undecodable(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        if (term != null) term.close();
        prober.close();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
