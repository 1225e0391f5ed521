package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.FormerPlace;
import dev.meshkeep.checkpoint.query.LocalPartitions;
import dev.meshkeep.checkpoint.request.Quarantine;
import dev.meshkeep.checkpoint.rule.Rule;
import dev.meshkeep.checkpoint.store.Changelog;
import dev.meshkeep.checkpoint.store.CommittedView;
import dev.meshkeep.checkpoint.store.LoggedLedger;
import dev.meshkeep.schemas.Packer;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Barrier;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Quarantined;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.schemas.wire.Wire;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one partition's requests through the intake to the rule. What can never be a request goes to quarantine. */
final class RuleProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    /** What the processors of an instance share. */
    record Shared(
            Topics topics,
            Wire wire,
            int partitions,
            StoreSettings settings,
            Producer<byte[], byte[]> replies,
            LocalPartitions local,
            VerdictProbe probe,
            Ticker ticker,
            StoreCounters total) {}

    private static final Logger LOG = LoggerFactory.getLogger(RuleProcessor.class);
    private static final String REQUESTS = "requests";
    private static final String RULE = "rule";

    private static final String QUARANTINE = "quarantine";

    private final Shared shared;
    private @Nullable Task task;

    private RuleProcessor(Shared shared) {
        this.shared = shared;
    }

    static Topology topology(Shared shared, OpenStores stores) {
        ByteArrayDeserializer in = new ByteArrayDeserializer();
        ByteArraySerializer out = new ByteArraySerializer();
        TimestampExtractor logTime = (record, partitionTime) -> Math.max(0, record.timestamp());
        return new Topology()
                .addSource(
                        (AutoOffsetReset) null,
                        REQUESTS,
                        logTime,
                        in,
                        in,
                        shared.topics().checkpoints())
                .addProcessor(RULE, () -> new RuleProcessor(shared), REQUESTS)
                .addStateStore(stores.builder(Changelog.ENTITIES), RULE)
                .addStateStore(stores.builder(Changelog.CONTROL), RULE)
                .addSink(QUARANTINE, shared.topics().quarantine(), out, out, RULE);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        task = new Task(context);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Objects.requireNonNull(task).process(record);
    }

    @Override
    public void close() {
        if (task == null) return;
        shared.local().deactivate(task.partition, task.view);
        shared.ticker().forget(task.partition, task.nextDueMs);
    }

    /** The key that the rule will not find in the cache, if any. */
    private static String keyOf(Part write) {
        return write.getBody() instanceof Send send
                ? MessageRecords.keyOf(write.getKey(), send.getMessage().getId())
                : write.getKey();
    }

    /** Most saves leave an entity where it is. */
    private static @Nullable String likelyPlaceOf(Part write) {
        return write.getBody() instanceof Save save && !save.getCreates() && !save.getPoseOnly()
                ? Places.of(save.getEntity().getLocation())
                : null;
    }

    /** One spell of being active. The rule remembers what it read, so it must not outlive it. */
    private final class Task {
        private final ProcessorContext<byte[], byte[]> context;
        private final int partition;
        private final ChangelogStore entities;
        private final ChangelogStore control;
        private final CommittedView view;
        private final LoggedLedger ledger;
        private final ReplyWriter replies;
        private final Rule rule;
        private final CommitPacer pacer;
        private final AtomicLong nextDueMs;
        private final StoreCounters uncommitted = new StoreCounters();
        private boolean transactionIsNew = true;
        private long offset = -1;
        private long logTimeMs;

        Task(ProcessorContext<byte[], byte[]> context) {
            this.context = context;
            partition = context.taskId().partition();
            entities = context.getStateStore(ChangelogStore.nameOf(Changelog.ENTITIES));
            control = context.getStateStore(ChangelogStore.nameOf(Changelog.CONTROL));
            view = entities.store().view();
            ledger = entities.store().ledger(shared.settings().alwaysWhole(), this::append);
            replies = new ReplyWriter(
                    shared.replies(), shared.topics().replies(), shared.wire().replies());
            rule = new Rule(partition, shared.partitions(), ledger, this::reply);
            pacer = new CommitPacer(context);
            nextDueMs = shared.ticker().watch(partition, rule.nextDueMs());
            entities.aroundCommit(this::beforeCommit, this::committed);
            shared.local().activate(partition, view);
            shared.probe().watch(partition);
        }

        void process(Record<byte[], byte[]> record) {
            entities.joinTransaction();
            control.joinTransaction();
            offset = context.recordMetadata().orElseThrow().offset();
            logTimeMs = record.timestamp();
            Request request = decode(record);
            if (request == null) return;
            List<Part> writes = Packer.writesOf(request);
            if (!writes.isEmpty()) {
                entities.store()
                        .prefetch(
                                writes.stream().map(RuleProcessor::keyOf).toArray(String[]::new),
                                index -> likelyPlaceOf(writes.get(index)));
                int left = writes.size();
                for (Part one : writes) judge(one.getKey().getBytes(UTF_8), Packer.unpack(request, one, --left == 0));
            } else {
                judge(record.key(), request);
            }
            nextDueMs.lazySet(rule.nextDueMs());
            rule.endRecord();
            replies.release();
            if (transactionIsNew) ledger.publishRowsSoFar();
            transactionIsNew = false;
            pacer.afterRecord(Math.max(1, writes.size()));
        }

        private void judge(byte @Nullable [] rawKey, Request request) {
            uncommitted.requests().increment();
            if (request.getBody() instanceof Barrier barrier && !barrier.getPatient()) pacer.onBarrier();
            Optional<String> fault = rule.judge(rawKey, request, logTimeMs);
            if (fault.isPresent())
                quarantine(rawKey, shared.wire().checkpoints().encode(request), fault.get());
        }

        /** Any other failure, such as a registry that is away, aborts the transaction, and the request is read again. */
        private @Nullable Request decode(Record<byte[], byte[]> record) {
            try {
                if (record.value() == null) throw new UndecodableException("the value is null", null);
                return shared.wire().checkpoints().decode(record.value());
            } catch (UndecodableException e) {
                quarantine(record.key(), record.value(), String.valueOf(e.getMessage()));
                return null;
            }
        }

        private void quarantine(byte @Nullable [] key, byte @Nullable [] value, String cause) {
            LOG.debug("Quarantined offset {} of partition {}: {}", offset, partition, cause);
            uncommitted.quarantined().increment();
            Quarantined entry = Quarantine.entry(
                    shared.topics().checkpoints(),
                    partition,
                    offset,
                    cause,
                    key,
                    value,
                    shared.settings().maxStateBytes());
            context.forward(
                    new Record<byte[], byte[]>(null, shared.wire().quarantine().encode(entry), logTimeMs), QUARANTINE);
        }

        private void append(Changelog changelog, String key, byte @Nullable [] value, @Nullable FormerPlace was) {
            (changelog == Changelog.ENTITIES ? entities : control).append(key, value, was, logTimeMs);
        }

        private void reply(long receiver, Reply reply) {
            if (reply.getBody() instanceof Refused) uncommitted.refusals().increment();
            replies.send(receiver, reply);
        }

        private void beforeCommit() {
            pacer.beforeCommit();
            ledger.publish();
            replies.flush();
        }

        private void committed() {
            pacer.afterCommit();
            transactionIsNew = true;
            uncommitted.versions().add(ledger.takeVersionCount());
            uncommitted.moveTo(shared.total());
            view.reached(offset);
            rule.committed();
            replies.release();
        }
    }
}
