package dev.meshkeep.checkpoint.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Procedure.Ask;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.CountMessages;
import dev.meshkeep.schemas.event.DecideMessage;
import dev.meshkeep.schemas.event.ListMessages;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageCounts;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Submit;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** What backends and operators do with messages. Bad input is an {@link IllegalArgumentException}. */
public final class Messages {
    private static final long FIRST_LOOK_MS = 4;
    private static final long LONGEST_PAUSE_MS = 250;

    private Messages() {}

    /**
     * Sends a backend's message unless it was sent before, and gives it as it stands. A key that was used with another digest
     * is a {@link ConflictException}.
     *
     * @param dueAtMs 0 for at once
     * @param digest of all that the caller asked for, in a form that no deploy changes
     */
    public static Procedure<StoredMessage> submit(
            String idempotencyKey,
            String to,
            String type,
            ByteBuffer body,
            long dueAtMs,
            byte[] digest,
            String sentBy) {
        String id = idOf(idempotencyKey);
        Function<ByteBuffer, Message> with =
                bytes -> new Message(id, to, type, bytes, "", false, dueAtMs, 0L, 0L, null);
        Limits.checkMessage(with.apply(body));
        Submit note = new Submit(with.apply(MessageRecords.NOTHING), ByteBuffer.wrap(digest), sentBy, true);
        String subject = "the idempotency key '%s' cannot be used".formatted(idempotencyKey);
        return one(subject, Ask.of(id, note))
                .then(noted ->
                        one(subject, Ask.of(to, new Submit(with.apply(body), ByteBuffer.wrap(digest), sentBy, false))));
    }

    /** The message that was sent with an idempotency key, if one was. */
    public static Procedure<Optional<StoredMessage>> outcome(String idempotencyKey) {
        String id = idOf(idempotencyKey);
        return peek(MessageRecords.noteKeyOf(id))
                .then(note -> note.map(found ->
                                peek(MessageRecords.keyOf(found.getMessage().getTo(), id)))
                        .orElse(Procedure.done(Optional.empty())));
    }

    /** The same message, once it has taken effect or failed, or else after about so long. */
    public static Procedure<StoredMessage> settled(StoredMessage stored, Duration patience) {
        return settled(stored, FIRST_LOOK_MS, patience.toMillis());
    }

    private static Procedure<StoredMessage> settled(StoredMessage stored, long pauseMs, long leftMs) {
        boolean waits = stored.getState() == MessageState.WAITING || stored.getState() == MessageState.SCHEDULED;
        if (!waits || leftMs <= 0) return Procedure.done(stored);
        return Procedure.after(Duration.ofMillis(Math.min(pauseMs, leftMs)), () -> peek(MessageRecords.keyOf(stored)))
                .then(now -> now.map(found -> settled(found, Math.min(2 * pauseMs, LONGEST_PAUSE_MS), leftMs - pauseMs))
                        .orElse(Procedure.done(stored)));
    }

    /** A page of all that is stored for a recipient, by id. */
    public static Procedure<MessagePage> of(String recipient, String after) {
        return page(
                "the messages cannot be listed",
                Ask.of(Limits.checkKey("key", recipient), new ListMessages(recipient, after)));
    }

    public static Procedure<MessagePage> deadLetters(int partition, String after) {
        return page("the dead letters cannot be listed", Ask.of(partition, new ListMessages("", after)));
    }

    /** Puts a dead letter back into its recipient's mailbox, and gives it as it was. */
    public static Procedure<StoredMessage> retry(String recipient, String id, String by) {
        return one("%s cannot be retried".formatted(id), Ask.of(recipient, new DecideMessage(id, true, by)));
    }

    /** Gives up a dead letter, a timer, or a message for an entity that is not loaded, and gives it as it was. */
    public static Procedure<StoredMessage> discard(String recipient, String id, String by) {
        return one("%s cannot be discarded".formatted(id), Ask.of(recipient, new DecideMessage(id, false, by)));
    }

    /** The sums over all partitions. */
    public static Procedure<MessageCounts> counts(int partitions) {
        return Procedure.askEach(partitions, new CountMessages())
                .then(answers -> Procedure.done(answers.stream()
                        .map(answer -> expect(MessageCounts.class, "the messages cannot be counted", answer))
                        .reduce(
                                new MessageCounts(0L, 0L, 0L, 0L),
                                (a, b) -> new MessageCounts(
                                        a.getWaiting() + b.getWaiting(),
                                        a.getScheduled() + b.getScheduled(),
                                        a.getReturning() + b.getReturning(),
                                        a.getDead() + b.getDead()))));
    }

    private static String idOf(String idempotencyKey) {
        if (Limits.checkKey("idempotency key", idempotencyKey).getBytes(UTF_8).length
                > Limits.MAX_IDEMPOTENCY_KEY_BYTES) {
            throw new IllegalArgumentException(
                    "the idempotency key is over the limit of %d bytes".formatted(Limits.MAX_IDEMPOTENCY_KEY_BYTES));
        }
        return MessageRecords.BACKEND_ID + idempotencyKey;
    }

    private static Procedure<Optional<StoredMessage>> peek(String key) {
        return Procedure.ask(Ask.of(key, new Peek()))
                .then(answer ->
                        Procedure.done(Optional.ofNullable(expect(Peeked.class, "the message cannot be read", answer)
                                        .getFound())
                                .map(record -> MessageRecords.messageOf(record.getEntity()))));
    }

    private static Procedure<StoredMessage> one(String subject, Ask ask) {
        return page(subject, ask).then(page -> Procedure.done(page.getMessages().get(0)));
    }

    static Procedure<MessagePage> page(String subject, Ask ask) {
        return Procedure.ask(ask).then(answer -> Procedure.done(expect(MessagePage.class, subject, answer)));
    }

    private static <T> T expect(Class<T> type, String subject, Object answer) {
        if (!(answer instanceof Refused refused)) return type.cast(answer);
        String why = subject + ": " + refused.getDetail();
        throw switch (refused.getCause()) {
            case HELD, VERSION_CONFLICT -> new ConflictException(why);
            case FENCED -> new UnavailableException(why);
            default -> new IllegalArgumentException(why);
        };
    }
}
