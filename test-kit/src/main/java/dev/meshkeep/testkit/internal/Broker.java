package dev.meshkeep.testkit.internal;

import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.state.SchemaCatalog;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics, with Kafka's order, transactions and producer fencing. */
public final class Broker {
    private static final long TRANSACTION_TIMEOUT_NANOS = 10_000_000_000L;

    /** A producer's transaction, which holds up the readers of its partitions until it ends. */
    static final class Transaction {
        private boolean open = true;
        private boolean committed;
    }

    record Entry(
            String key,
            Request request,
            long timeMs,
            @Nullable Transaction transaction) {}

    private final Timeline timeline;
    private final Observer observer;
    private final long originMs;
    private final List<Queue<Entry>> checkpoints;
    private final Map<Long, Transaction> transactions = new HashMap<>();
    private final Set<Long> fencedProducers = new HashSet<>();
    private final Map<String, Assignment> assignments = new LinkedHashMap<>();
    private final Set<BiConsumer<String, @Nullable Assignment>> assignmentReaders = new LinkedHashSet<>();
    private final Map<Long, Consumer<Reply>> replyReaders = new HashMap<>();
    private final SchemaCatalog catalog = new SchemaCatalog();
    private Runnable onReadable = () -> {};
    private Consumer<Heartbeat> telemetryReader = heartbeat -> {};
    private boolean up = true;

    Broker(Timeline timeline, Observer observer, int partitions, long originMs) {
        this.timeline = timeline;
        this.observer = observer;
        this.originMs = originMs;
        this.checkpoints =
                Stream.<Queue<Entry>>generate(ArrayDeque::new).limit(partitions).toList();
    }

    public boolean isUp() {
        return up;
    }

    public void setUp(boolean answers) {
        up = answers;
    }

    public int partitions() {
        return checkpoints.size();
    }

    long wallMs() {
        return originMs + timeline.elapsedNanos() / 1_000_000;
    }

    /** Writes a request outside any transaction, as a tool does. */
    public void append(int partition, String key, Request request) {
        append(partition, key, request, null);
    }

    void append(int partition, String key, Request request, @Nullable Transaction transaction) {
        checkpoints.get(partition).add(new Entry(key, request, wallMs(), transaction));
        if (transaction == null) onReadable.run();
    }

    /** Null if the producer is fenced. */
    @Nullable
    Transaction begin(long producer) {
        if (fencedProducers.contains(producer)) return null;
        Transaction transaction = new Transaction();
        transactions.put(producer, transaction);
        timeline.after(TRANSACTION_TIMEOUT_NANOS, () -> end(transaction, false));
        return transaction;
    }

    /** Says whether the transaction is committed. One that has ended stays as it is. */
    boolean end(Transaction transaction, boolean commit) {
        if (transaction.open) {
            transaction.open = false;
            transaction.committed = commit;
            onReadable.run();
        }
        return transaction.committed;
    }

    void fenceProducer(long producer) {
        fencedProducers.add(producer);
        Transaction last = transactions.remove(producer);
        if (last != null) end(last, false);
    }

    void onReadable(Runnable wake) {
        onReadable = wake;
    }

    /** Whether a reader of committed records would get one now. */
    boolean isReadable(int partition) {
        Queue<Entry> log = checkpoints.get(partition);
        for (Entry next; (next = log.peek()) != null; log.remove()) {
            Transaction transaction = next.transaction();
            if (transaction == null || transaction.committed) return true;
            if (transaction.open) return false;
        }
        return false;
    }

    Entry take(int partition) {
        return checkpoints.get(partition).remove();
    }

    /** Whether every request that was written has been judged. */
    public boolean isDrained() {
        for (int partition = 0; partition < partitions(); partition++) {
            if (isReadable(partition) || !checkpoints.get(partition).isEmpty()) return false;
        }
        return true;
    }

    void readReplies(long receiver, Consumer<Reply> reader) {
        replyReaders.put(receiver, reader);
    }

    void stopReplies(long receiver) {
        replyReaders.remove(receiver);
    }

    void reply(long receiver, Reply reply) {
        Consumer<Reply> reader = replyReaders.get(receiver);
        if (reader != null) reader.accept(reply);
    }

    void readTelemetry(Consumer<Heartbeat> reader) {
        telemetryReader = reader;
    }

    void beat(Heartbeat heartbeat) {
        telemetryReader.accept(heartbeat);
    }

    /** The topic as compaction leaves it. */
    public Map<String, Assignment> assignments() {
        return Collections.unmodifiableMap(assignments);
    }

    /** Gives a reader every later record. */
    void readAssignments(BiConsumer<String, @Nullable Assignment> reader) {
        assignmentReaders.add(reader);
    }

    void stopAssignments(BiConsumer<String, @Nullable Assignment> reader) {
        assignmentReaders.remove(reader);
    }

    public void order(Order order) {
        assign(order.at(wallMs()));
    }

    void assign(Decisions.Entry entry) {
        assignments.remove(entry.key());
        if (entry.value() != null) assignments.put(entry.key(), entry.value());
        if (entry.value() != null) catalog.apply(entry.value().getBody());
        observer.onAssignment(entry.key(), entry.value());
        assignmentReaders.forEach(reader -> reader.accept(entry.key(), entry.value()));
    }

    public SchemaCatalog catalog() {
        return catalog;
    }

    public @Nullable Lease lease(String container) {
        Assignment found = assignments.get(Topics.LEASE_PREFIX + container);
        return found == null ? null : (Lease) found.getBody();
    }

    public <T> Stream<T> assigned(Class<T> type) {
        return assignments.values().stream()
                .map(Assignment::getBody)
                .filter(type::isInstance)
                .map(type::cast);
    }
}
