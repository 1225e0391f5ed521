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

/** The topics, with Kafka's order. */
public final class Broker {
    record Entry(String key, Request request, long timeMs) {}

    private final Timeline timeline;
    private final Observer observer;
    private long originMs;
    private final List<Queue<Entry>> checkpoints;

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

    /** Puts the wall clock forward. */
    public void skip(long ms) {
        originMs += ms;
    }

    public long wallMs() {
        return originMs + timeline.elapsedNanos() / 1_000_000;
    }

    public void append(int partition, String key, Request request) {
        checkpoints.get(partition).add(new Entry(key, request, wallMs()));
        onReadable.run();
    }

    void onReadable(Runnable wake) {
        onReadable = wake;
    }

    boolean isReadable(int partition) {
        return !checkpoints.get(partition).isEmpty();
    }

    Entry take(int partition) {
        return checkpoints.get(partition).remove();
    }

    /** Whether every request that was written has been judged. */
    public boolean isDrained() {
        return checkpoints.stream().allMatch(Queue::isEmpty);
    }

    void readReplies(long receiver, Consumer<Reply> reader) {
        replyReaders.put(receiver, reader);
    }

    void stopReplies(long receiver) {
        replyReaders.remove(receiver);
    }

    public void reply(long receiver, Reply reply) {
        Consumer<Reply> reader = replyReaders.get(receiver);
        if (reader != null) reader.accept(reply);
    }

    void readTelemetry(Consumer<Heartbeat> reader) {
        telemetryReader = reader;
    }

    void beat(Heartbeat heartbeat) {
        observer.onHeartbeat(heartbeat);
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
