package dev.meshkeep.testkit.internal;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.ReplyOrder;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One sender of a tool's requests, as the service's requester is.  */
public final class MemoryTool {
    private final MemoryMesh mesh;
    private final Broker broker;
    private final long sender;
    private final List<Pipe> lanes;
    private final Map<Long, Consumer<Object>> awaited = new HashMap<>();
    private final Set<Long> outlivingAcks = new HashSet<>();
    private final BooleanSupplier isRunning;
    private final ReplyOrder order = new ReplyOrder();
    private long sequence;
    private boolean crashed;

    public MemoryTool(MemoryMesh mesh) {
        this(mesh, mesh.random().nextLong(1, Long.MAX_VALUE), () -> true);
    }

    MemoryTool(MemoryMesh mesh, long sender, BooleanSupplier isRunning) {
        this.mesh = mesh;
        this.sender = sender;
        this.isRunning = isRunning;
        broker = mesh.broker();
        lanes = Stream.generate(this::pipe).limit(broker.partitions()).toList();
        Pipe replies = pipe();
        broker.readReplies(sender, reply -> replies.add(() -> hear(reply)));
    }

    public long sender() {
        return sender;
    }

    public boolean isCrashed() {
        return crashed;
    }

    /** Any first part of what was on its way to a partition may still land. */
    public void crash() {
        crashed = true;
        lanes.forEach(lane -> lane.keepFirst(mesh.random().nextInt(lane.size() + 1)));
        broker.stopReplies(sender);
    }

    /** The failures are those that the service would turn into an error reply. */
    public <T> void run(Supplier<Procedure<T>> procedure, Consumer<T> onResult, Consumer<RuntimeException> onFailure) {
        if (crashed) return;
        Procedure<T> step;
        try {
            step = procedure.get();
        } catch (ConflictException | UnavailableException | IllegalArgumentException e) {
            onFailure.accept(e);
            return;
        }
        if (step instanceof Procedure.Round<T> round) {
            mesh.timeline()
                    .after(
                            round.delay().toNanos(),
                            () -> send(
                                    round.asks(),
                                    answers -> run(() -> round.next().apply(answers), onResult, onFailure)));
        } else {
            onResult.accept(((Procedure.Done<T>) step).result());
        }
    }

    private void send(List<Procedure.Ask> asks, Consumer<List<Object>> onAnswers) {
        if (crashed) return;
        if (asks.isEmpty()) onAnswers.accept(List.of());
        Map<Long, Object> answers = new TreeMap<>();
        for (Procedure.Ask ask : asks) {
            String key = Objects.requireNonNullElse(ask.key(), Topics.PARTITION_KEY);
            int partition = ask.key() == null ? ask.partition() : Topics.partitionOf(key, lanes.size());
            Request request = new Request(sender, ++sequence, true, false, ask.body());
            if (Requester.outlivesAck(ask.body())) outlivingAcks.add(sequence);
            awaited.put(sequence, answer -> {
                answers.put(request.getSequence(), answer);
                if (answers.size() == asks.size()) onAnswers.accept(List.copyOf(answers.values()));
            });
            lanes.get(partition).add(() -> broker.append(partition, key, request));
        }
    }

    private void hear(Reply reply) {
        if (order.turnOf(reply) == ReplyOrder.Turn.REPEAT) return;
        if (crashed || (reply.getBody() instanceof Ack && outlivingAcks.contains(reply.getSequence()))) return;
        Consumer<Object> onAnswer = awaited.remove(reply.getSequence());
        if (onAnswer != null) onAnswer.accept(reply.getBody());
    }

    private Pipe pipe() {
        return new Pipe(
                mesh.timeline(),
                mesh.conditions()::delayNanos,
                () -> broker.isUp() && (crashed || isRunning.getAsBoolean()));
    }
}
