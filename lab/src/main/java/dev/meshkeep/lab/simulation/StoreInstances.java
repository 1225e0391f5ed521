package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.VERDICTS_FOLLOW_FROM_THE_LOG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.rule.MemoryLedger;
import dev.meshkeep.checkpoint.rule.Rule;
import dev.meshkeep.schemas.event.Committed;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Further instances of the store, which judge again what has been answered: the successor of one that crashed between its replies
 * and its commit, and one that goes on after it was deposed. Their replies reach the same receivers, and must be the same.
 */
final class StoreInstances {
    /** More than is ever judged between two commits here. */
    private static final int MAX_UNCOMMITTED = 60;

    private record Judged(String key, Request request, long timeMs) {}

    private record Sent(long receiver, Reply reply) {}

    /** One partition's requests, and the verdicts that were first given. */
    private static final class Log {
        final List<Judged> requests = new ArrayList<>();
        final List<Sent> replies = new ArrayList<>();
    }

    private final class Instance {
        final int partition;
        final Log log;
        final Ledger ledger = new MemoryLedger();
        Rule rule;
        int judged;
        int replied;
        boolean sends;

        Instance(int partition) {
            this.partition = partition;
            log = logs.get(partition);
            rule = newRule();
        }

        Rule newRule() {
            return new Rule(partition, logs.size(), ledger, this::reply);
        }

        void judgeUpTo(int end) {
            for (; judged < end; judged++) {
                Judged next = log.requests.get(judged);
                rule.judge(next.key().getBytes(UTF_8), next.request(), next.timeMs());
                rule.endRecord();
            }
        }

        void reply(long receiver, Reply reply) {
            Sent again = new Sent(receiver, reply);
            Sent first = replied < log.replies.size() ? log.replies.get(replied++) : null;
            VERDICTS_FOLLOW_FROM_THE_LOG.require(
                    again.equals(first), "one instance sent %.300s, and another %.300s", first, again);
            if (!sends) return;
            world.meet(HardCase.REPLY_REPEATED);
            world.mesh.broker().reply(receiver, reply);
        }
    }

    private final World world;
    private final List<Log> logs;

    /** Each partition's second instance. It never goes back, so a log is judged only twice. */
    private final List<Instance> others;

    StoreInstances(World world, int partitions) {
        this.world = world;
        logs = Stream.generate(Log::new).limit(partitions).toList();
        others = IntStream.range(0, partitions).mapToObj(Instance::new).toList();
    }

    void onRequest(int partition, String key, Request request, long timeMs) {
        logs.get(partition).requests.add(new Judged(key, request, timeMs));
    }

    void onReply(long receiver, Reply reply) {
        if (!(reply.getBody() instanceof Committed))
            logs.get(reply.getPartition()).replies.add(new Sent(receiver, reply));
    }

    /** Starts from some commit, with nothing in memory, and answers what came after it. */
    void restart() {
        for (Instance other : others) {
            other.sends = false;
            other.judgeUpTo(other.log.requests.size() - world.random.nextInt(MAX_UNCOMMITTED));
            other.rule = other.newRule();
            other.sends = true;
        }
        goOn();
    }

    void goOn() {
        others.forEach(other -> other.judgeUpTo(other.log.requests.size()));
    }

    /** The records that the other instances have once they have judged the whole log. */
    Map<String, EntityRecord> replay() {
        Map<String, EntityRecord> records = new TreeMap<>();
        for (Instance other : others) {
            other.sends = false;
            other.judgeUpTo(other.log.requests.size());
            VERDICTS_FOLLOW_FROM_THE_LOG.require(
                    other.replied == other.log.replies.size(), "a replay gives fewer replies");
            other.ledger.keys("", Integer.MAX_VALUE).forEach(key -> records.put(key, other.ledger.record(key)));
        }
        return records;
    }
}
