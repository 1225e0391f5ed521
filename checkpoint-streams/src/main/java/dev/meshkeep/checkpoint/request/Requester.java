package dev.meshkeep.checkpoint.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Outstanding.Pending;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Packer;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Amend;
import dev.meshkeep.schemas.event.Barrier;
import dev.meshkeep.schemas.event.Clear;
import dev.meshkeep.schemas.event.Cleared;
import dev.meshkeep.schemas.event.Committed;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.Ping;
import dev.meshkeep.schemas.event.Quarantined;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.wire.Wire;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;

/**
 * Sends requests and gives the store's verdicts. Safe on any thread; requests are judged in the order of
 * the calls. A call blocks only while the send buffer is full.
 *
 * <p>Every future ends within the timeout, at worst with an {@link UnavailableException}. Futures complete on the
 * thread that reads replies, so what is chained to them must not block.
 */
public final class Requester implements AutoCloseable {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

    private static final Executor AFTER_A_SECOND = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final long sender = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    private final Topics topics;
    private final Wire wire;
    private final List<Outstanding> outstanding;
    private final ReplyReader replies;
    private final Producer<byte[], byte[]> producer;
    private final LongAdder quarantined = new LongAdder();
    private long lastSequence;

    private Requester(MeshConfig config, Consumer<byte[], byte[]> consumer, Duration timeout) {
        topics = config.topics();
        wire = Wire.of(config);
        outstanding = Stream.generate(Outstanding::new)
                .limit(partitionsOf(consumer, topics.checkpoints(), timeout))
                .toList();
        byte[] name = Topics.hex(sender).getBytes(UTF_8);
        int home = Topics.partitionOf(name, partitionsOf(consumer, topics.replies(), timeout));
        TopicPartition source = new TopicPartition(topics.replies(), home);
        replies = new ReplyReader(consumer, source, wire.replies(), name, outstanding, timeout);
        int timeoutMs = Math.toIntExact(timeout.toMillis());
        producer = config.producer(Map.of(
                "batch.size",
                256 << 10,
                "max.block.ms",
                timeoutMs,
                "metadata.max.idle.ms",
                Long.MAX_VALUE / 2,
                "delivery.timeout.ms",
                2 * timeoutMs));
    }

    public static Requester open(MeshConfig config) {
        return open(config, DEFAULT_TIMEOUT);
    }

    /** Connects, which needs Kafka and the mesh's topics but not the store. */
    public static Requester open(MeshConfig config, Duration timeout) {
        Consumer<byte[], byte[]> consumer = config.consumer(Map.of("max.poll.records", 10_000));
        try {
            return new Requester(config, consumer, timeout);
        } catch (RuntimeException e) {
            consumer.close();
            throw new UnavailableException("cannot reach the %s: %s".formatted(config, e.getMessage()), e);
        }
    }

    /** The number that names this requester in the log. Once it is fenced, all its requests are refused. */
    public long sender() {
        return sender;
    }

    public int partitions() {
        return outstanding.size();
    }

    /** Call it before the first request. */
    public void listen(ReplyListener listener) {
        replies.listen(listener);
    }

    /** Sends an Edit or Peek, and gives the reply's body: Edited, Peeked or Refused. */
    public CompletableFuture<Object> ask(String key, Object body) {
        return send(Topics.partitionOf(key, partitions()), key, body);
    }

    /** Sends a request to one partition, and gives the reply's body, which is an Ack if there is no other. */
    public CompletableFuture<Object> ask(int partition, Object body) {
        CompletableFuture<Object> answer = send(partition, Topics.PARTITION_KEY, body);
        if (body instanceof Barrier barrier && !barrier.getPatient()) repeatBarrierUntil(answer, partition);
        return answer;
    }

    /** An instance may die between a commit and its notice. The notice of a later barrier does as well. */
    private void repeatBarrierUntil(CompletableFuture<?> answer, int partition) {
        AFTER_A_SECOND.execute(() -> {
            if (answer.isDone()) return;
            var unused = appendUnawaited(partition, new Barrier(), true);
            repeatBarrierUntil(answer, partition);
        });
    }

    /** Completes once everything that was in the log at the call is judged and committed, so that readers see it. */
    public CompletableFuture<Void> barrier() {
        return onEachPartition(
                partition -> ask(partition, new Barrier()).thenApply(answer -> expect(Committed.class, answer)));
    }

    /** Completes once every partition has the request in its log, whether or not a store runs. */
    public CompletableFuture<Void> appendToAll(Object body) {
        return onEachPartition(partition -> appendUnawaited(partition, body, false));
    }

    /** Appends a barrier that asks for no ack, and gives its offset, for a reader that watches the store itself. */
    public CompletableFuture<Long> appendBarrier(int partition) {
        return appendUnawaited(partition, new Barrier(), false).thenApply(RecordMetadata::offset);
    }

    /** The time by the broker's clock, with which versions are dated. */
    public CompletableFuture<Long> logTime() {
        return appendUnawaited(0, new Ping(), false).thenApply(RecordMetadata::timestamp);
    }

    private synchronized CompletableFuture<RecordMetadata> appendUnawaited(
            int partition, Object body, boolean wantsAck) {
        return append(partition, Topics.PARTITION_KEY, new Request(sender, ++lastSequence, wantsAck, false, body));
    }

    /** Returns once an incarnation has ended on every partition. It can be repeated. */
    public void fence(long incarnation) {
        Procedures.run(Fencing.of(incarnation, partitions()), this);
    }

    /** Deletes every record that nobody holds, page by page, and gives their number. */
    public CompletableFuture<Long> clear(String savedBy) {
        return IntStream.range(0, partitions())
                .mapToObj(partition -> clear(partition, "", savedBy))
                .reduce(CompletableFuture.completedFuture(0L), (a, b) -> a.thenCombine(b, Long::sum));
    }

    /**
     * Sends edits, by key, with one ack for each partition and not one for each edit, and gives the refusals. To move
     * millions, keep a few batches of some thousand edits in flight.
     */
    public CompletableFuture<List<Refused>> edit(List<Map.Entry<String, Edit>> edits) {
        List<CompletableFuture<Object>> verdicts = sendPacked(edits);
        verdicts.add(onEachPartition(partition -> ask(partition, new Ping())).thenApply(acked -> new Ack()));
        return CompletableFuture.allOf(verdicts.toArray(CompletableFuture[]::new))
                .thenApply(done -> IntStream.range(0, edits.size())
                        .boxed()
                        .flatMap(i -> verdicts.get(i).join() instanceof Refused refused
                                ? Stream.of(new Refused(edits.get(i).getKey(), refused.getCause(), refused.getDetail()))
                                : Stream.empty())
                        .toList());
    }

    /** Sets aside input that came another way than through the log. */
    public CompletableFuture<Long> quarantine(Quarantined entry) {
        quarantined.increment();
        return append(new ProducerRecord<>(
                        topics.quarantine(), wire.quarantine().encode(entry)))
                .thenApply(RecordMetadata::offset);
    }

    /** How many entries were given to {@link #quarantine}. */
    public long quarantined() {
        return quarantined.sum();
    }

    private CompletableFuture<Long> clear(int partition, String after, String savedBy) {
        return ask(partition, new Clear(after, savedBy)).thenComposeAsync(body -> {
            Cleared page = expect(Cleared.class, body);
            return page.getAfter().isEmpty()
                    ? CompletableFuture.completedFuture(page.getDeleted())
                    : clear(partition, page.getAfter(), savedBy).thenApply(rest -> rest + page.getDeleted());
        });
    }

    private CompletableFuture<Void> onEachPartition(IntFunction<CompletableFuture<?>> work) {
        return CompletableFuture.allOf(
                IntStream.range(0, partitions()).mapToObj(work).toArray(CompletableFuture[]::new));
    }

    /** Whether a request waits for a worker or a commit, so that its answer may follow its ack. */
    public static boolean outlivesAck(Object body) {
        return body instanceof Barrier
                || body instanceof Patch
                || body instanceof Amend
                || (body instanceof Edit edit && edit.getForce());
    }

    /** Holds the lock through the send, since an ack covers every lower sequence number. */
    private synchronized CompletableFuture<Object> send(int partition, String key, Object body) {
        Request request = new Request(sender, ++lastSequence, true, false, body);
        CompletableFuture<Object> verdict = expectVerdict(partition, request);
        appendOrFail(key, partition, request);
        return verdict;
    }

    private synchronized List<CompletableFuture<Object>> sendPacked(List<Map.Entry<String, Edit>> edits) {
        List<CompletableFuture<Object>> verdicts = new ArrayList<>(edits.size() + 1);
        Packer packer = new Packer(this::appendOrFail);
        for (Map.Entry<String, Edit> edit : edits) {
            int partition = Topics.partitionOf(edit.getKey(), partitions());
            Request request = new Request(sender, ++lastSequence, false, false, edit.getValue());
            verdicts.add(expectVerdict(partition, request));
            packer.add(edit.getKey(), partition, request);
        }
        packer.flush();
        return verdicts;
    }

    private CompletableFuture<Object> expectVerdict(int partition, Request request) {
        Object body = request.getBody();
        CompletableFuture<Object> verdict = new CompletableFuture<>();
        outstanding
                .get(partition)
                .add(new Pending(
                        request.getSequence(),
                        System.nanoTime(),
                        outlivesAck(body),
                        body instanceof Barrier,
                        body instanceof Barrier barrier && barrier.getPatient(),
                        verdict));
        return verdict;
    }

    /** A later ack would pass for the verdict on what Kafka did not take. */
    private void appendOrFail(String key, int partition, Request request) {
        Outstanding waiting = outstanding.get(partition);
        long last = request.getSequence();
        long[] packed =
                Packer.writesOf(request).stream().mapToLong(Part::getSequence).toArray();
        replies.wake();
        var unused = append(partition, key, request).whenComplete((landed, failure) -> {
            if (failure == null) return;
            for (long sequence : packed) waiting.fail(sequence, failure);
            waiting.fail(last, failure);
        });
    }

    private CompletableFuture<RecordMetadata> append(int partition, String key, Request request) {
        byte[] value = wire.checkpoints().encode(request);
        return append(new ProducerRecord<>(topics.checkpoints(), partition, key.getBytes(UTF_8), value));
    }

    private CompletableFuture<RecordMetadata> append(ProducerRecord<byte[], byte[]> record) {
        CompletableFuture<RecordMetadata> landed = new CompletableFuture<>();
        try {
            var unused = producer.send(record, (sent, e) -> {
                if (e == null) {
                    landed.complete(sent);
                } else {
                    landed.completeExceptionally(failure(e));
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            landed.completeExceptionally(failure(e));
        }
        return landed;
    }

    private static RuntimeException failure(Exception e) {
        return e instanceof RecordTooLargeException
                ? new IllegalArgumentException("the request is larger than the topic allows: " + e.getMessage(), e)
                : new UnavailableException("Kafka did not take the request: " + e.getMessage(), e);
    }

    private static <T> T expect(Class<T> type, Object body) {
        if (body instanceof Refused refused) throw new IllegalArgumentException(refused.getDetail());
        return type.cast(body);
    }

    private static int partitionsOf(Consumer<?, ?> consumer, String topic, Duration timeout) {
        int count = consumer.partitionsFor(topic, timeout).size();
        if (count == 0) throw new UnavailableException("there is no topic " + topic);
        return count;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);

        replies.close();
    }
}
