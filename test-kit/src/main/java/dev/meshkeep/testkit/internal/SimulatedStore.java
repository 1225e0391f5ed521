package dev.meshkeep.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.rule.Rule;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The real rule on each partition. Partitions fall behind, and commit, independently of each other. */
public final class SimulatedStore {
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
            }
            observer.onCommit(number);
            rule.committed();
            for (Addressed each : unsent) {
                observer.onReply(each.receiver(), each.reply());
                broker.reply(each.receiver(), each.reply());
            }
            unsent.clear();
        }
    }

    SimulatedStore(Timeline timeline, Conditions conditions, Broker broker, Observer observer) {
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
        all.values().removeIf(record -> record.getChange() == Change.DELETED);
        return all;
    }
}
