package dev.meshkeep.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.rule.Rule;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Tick;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The real rule on each partition. Partitions fall behind, and commit, independently of each other. */
public final class SimulatedStore {
    private static final long SERVICE = -1;

    private final Timeline timeline;
    private final Broker broker;
    private final Observer observer;
    private final List<Partition> partitions = new ArrayList<>();

    private record Addressed(long receiver, Reply reply) {}

    private final class Partition {
        final int number;
        final Ledger ledger;

        final Pipe turns;
        final List<Addressed> unsent = new ArrayList<>();
        Rule rule;
        boolean paused;
        long lookAtNanos = Long.MAX_VALUE;

        Partition(int number, Timeline timeline, Conditions conditions) {
            this.number = number;
            ledger = new ObservedLedger(number, observer);

            turns = new Pipe(timeline, conditions::delayNanos, () -> !paused && broker.isUp());
            rule = newRule();
        }

        final Rule newRule() {
            return new Rule(
                    number,
                    broker.partitions(),
                    ledger,
                    (receiver, reply) -> unsent.add(new Addressed(receiver, reply)));
        }

        void wake() {
            if (turns.size() == 0 && broker.isReadable(number)) turns.add(this::judge);
        }

        void judge() {
            while (broker.isReadable(number)) {
                Broker.Entry entry = broker.take(number);
                observer.onRequest(number, entry.key(), entry.request(), entry.timeMs());
                rule.judge(entry.key().getBytes(UTF_8), entry.request(), entry.timeMs());
                rule.endRecord();
            }
            observer.onCommit(number);
            rule.committed();
            for (Addressed each : unsent) {
                observer.onReply(each.receiver(), each.reply());
                broker.reply(each.receiver(), each.reply());
            }
            unsent.clear();
            tickWhenDue();
        }

        /** Looks at least once a second, since a test may put the clock forward. */
        void tickWhenDue() {
            long dueMs = rule.nextDueMs();
            if (dueMs == Long.MAX_VALUE) return;
            long delayNanos = 1_000_000 * Math.min(1_000, Math.max(1, dueMs - broker.wallMs()));
            long atNanos = timeline.elapsedNanos() + delayNanos;
            if (atNanos >= lookAtNanos) return;
            lookAtNanos = atNanos;
            timeline.after(delayNanos, () -> {
                if (lookAtNanos != atNanos) return;
                lookAtNanos = Long.MAX_VALUE;

                if (rule.nextDueMs() > broker.wallMs()) {
                    tickWhenDue();
                } else {
                    broker.append(number, Topics.PARTITION_KEY, new Request(SERVICE, 0L, false, false, new Tick()));
                }
            });
        }
    }

    SimulatedStore(Timeline timeline, Conditions conditions, Broker broker, Observer observer) {
        this.timeline = timeline;
        this.broker = broker;
        this.observer = observer;
        for (int i = 0; i < broker.partitions(); i++) partitions.add(new Partition(i, timeline, conditions));
        broker.onReadable(() -> partitions.forEach(Partition::wake));
    }

    public void setPaused(int partition, boolean paused) {
        partitions.get(partition).paused = paused;
    }

    public void setPaused(boolean paused) {
        partitions.forEach(partition -> partition.paused = paused);
    }

    /** What was not committed is judged again, with the same outcome, so a crash costs the rule only its memory. */
    public void crash() {
        partitions.forEach(each -> each.rule = each.newRule());
    }

    /** Whether an incarnation that a key's record names still holds it. */
    public boolean isAlive(String key, long holder) {
        return partitions.get(Topics.partitionOf(key, partitions.size())).rule.isAlive(holder);
    }

    public Ledger ledger(int partition) {
        return partitions.get(partition).ledger;
    }

    /** Null if there is none, or it is deleted. */
    public @Nullable EntityRecord record(String key) {
        Ledger ledger = ledger(Topics.partitionOf(key, partitions.size()));
        Header header = ledger.header(key);
        return header == null || header.deleted() ? null : ledger.record(key);
    }

    /** Every record that is not deleted, by key. */
    public Map<String, EntityRecord> records() {
        Map<String, EntityRecord> all = new TreeMap<>();
        for (Partition partition : partitions) {
            partition.ledger.keys("", Integer.MAX_VALUE).forEach(key -> all.put(key, partition.ledger.record(key)));
        }
        all.values()
                .removeIf(
                        record -> record.getChange() == Change.DELETED || MessageRecords.isMessage(record.getEntity()));
        return all;
    }

    /** Writes a message as an import does, before the mesh runs. */
    void restoreMessage(String key, Entity message) {
        Partition partition = partitions.get(Topics.partitionOf(key, partitions.size()));
        Edit edit = Edit.newBuilder().setEntity(message).build();
        partition
                .rule
                .judge(key.getBytes(UTF_8), new Request(SERVICE, 0L, false, false, edit), broker.wallMs())
                .ifPresent(fault -> {
                    throw new IllegalStateException("cannot restore the message %s: %s".formatted(key, fault));
                });
        partition.tickWhenDue();
    }

    /** Every stored message, by key. */
    public List<StoredMessage> messages() {
        return partitions.stream()
                .flatMap(partition -> partition.ledger.keys("", Integer.MAX_VALUE).stream()
                        .filter(MessageRecords::isKey)
                        .map(key -> MessageRecords.messageOf(
                                partition.ledger.record(key).getEntity())))
                .sorted(Comparator.comparing(MessageRecords::keyOf))
                .toList();
    }
}
