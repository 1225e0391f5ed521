package dev.meshkeep.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.testkit.internal.MemoryTool;
import dev.meshkeep.worker.MessageType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a web shop or an operator does with the messages of a {@link TestMesh} or {@link LocalMesh}. Each call returns once the
 * store has answered. A bad argument is an {@link IllegalArgumentException}, and a conflict a {@code ConflictException}.
 */
public final class Backend {
    /** Has a procedure run on the mesh's timeline, and waits for it. */
    interface Runner {
        <T> T run(Procedure<T> procedure);
    }

    final Runner runner;
    final int partitions;

    Backend(Runner runner, int partitions) {
        this.runner = runner;
        this.partitions = partitions;
    }

    /** Sends a message, unless it was sent with this key before. The same key with another message is a conflict. */
    public <M> MessageStatus send(String to, MessageType<M> type, M body, String idempotencyKey) {
        ByteBuffer encoded = type.definition().body().encode(body, new StateBlob.Builder());
        String all = to + '\n' + type + '\n' + HexFormat.of().formatHex(StateBlob.bytesOf(encoded));
        byte[] digest = UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().getBytes(UTF_8);
        return MessageStatus.of(
                runner.run(Messages.submit(idempotencyKey, to, type.name(), encoded, 0, digest, "backend")));
    }

    /** What has become of the message that was sent with a key. */
    public Optional<MessageStatus> outcome(String idempotencyKey) {
        return runner.run(Messages.outcome(idempotencyKey)).map(MessageStatus::of);
    }

    /** All that is stored for an entity: what waits, its timers, and more. */
    public List<MessageStatus> messagesFor(String key) {
        return all(after -> Messages.of(key, after)).toList();
    }

    public List<MessageStatus> deadLetters() {
        return IntStream.range(0, partitions)
                .boxed()
                .flatMap(partition -> all(after -> Messages.deadLetters(partition, after)))
                .toList();
    }

    /** Puts a dead letter back into its recipient's mailbox. */
    public void retry(MessageStatus deadLetter) {
        runner.run(Messages.retry(deadLetter.to(), deadLetter.id(), "backend"));
    }

    /** Gives up a dead letter, a timer, or a message for an entity that is not loaded. */
    public void discard(MessageStatus message) {
        runner.run(Messages.discard(message.to(), message.id(), "backend"));
    }

    private Stream<MessageStatus> all(Function<String, Procedure<MessagePage>> pages) {
        List<StoredMessage> all = new ArrayList<>();
        String after = "";
        do {
            MessagePage page = runner.run(pages.apply(after));
            all.addAll(page.getMessages());
            after = page.getAfter();
        } while (!after.isEmpty());
        return all.stream()
                .filter(stored -> stored.getState() != MessageState.RESERVED)
                .map(MessageStatus::of);
    }

    /** Call it on the timeline's thread. */
    static <T> void start(MemoryTool tool, Procedure<T> procedure, CompletableFuture<T> result) {
        tool.run(() -> procedure, result::complete, result::completeExceptionally);
    }

    static <T> T resultOf(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
