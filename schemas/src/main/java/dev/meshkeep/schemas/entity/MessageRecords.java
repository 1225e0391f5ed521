package dev.meshkeep.schemas.entity;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateReader;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StateWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages as records of the entities topic, which gives them the entities' replay, snapshots and history. Each has a Kafka
 * key of its own, on its recipient's partition.
 */
public final class MessageRecords {
    public static final String TYPE = Limits.MESSAGE_TYPE;

    /** How the id of a backend's message begins. Its idempotency key follows. */
    public static final String BACKEND_ID = "key:";

    public static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** No entity's key holds a tab, and this is longer than the end of a pose record's. */
    private static final String INFIX = "\tmail/";

    private static final String ENTRY = "#message";
    private static final byte FORMAT = 1;
    private static final Location NOWHERE = new Location("", "", "", "");
    private static final Motion AT_REST = Entities.motion(Pose.ORIGIN, Vec3.ZERO);

    private MessageRecords() {}

    public static String keyOf(String recipient, String id) {
        return recipient + INFIX + id;
    }

    /** The note of an idempotency key is filed under its id, and any other message under its recipient. */
    public static String keyOf(StoredMessage stored) {
        Message message = stored.getMessage();
        return stored.getState() == MessageState.RESERVED
                ? noteKeyOf(message.getId())
                : keyOf(message.getTo(), message.getId());
    }

    public static String noteKeyOf(String id) {
        return keyOf(id, "note");
    }

    public static boolean isNoteKey(String key) {
        return key.startsWith(BACKEND_ID) && key.endsWith(INFIX + "note");
    }

    /** The entity that a record is about: itself, or a message's recipient. */
    public static String subjectOf(String key) {
        return isKey(key) ? recipientOf(key) : key;
    }

    /** Whether it has yet to take effect, and so may hold goods. */
    public static boolean isOpen(StoredMessage stored) {
        return switch (stored.getState()) {
            case WAITING, SCHEDULED, RETURNING, DEAD -> true;
            case HANDLED, DISCARDED, RESERVED -> false;
        };
    }

    public static boolean isKey(String key) {
        return key.contains(INFIX);
    }

    public static String recipientOf(String key) {
        return key.substring(0, key.indexOf(INFIX));
    }

    public static String idOf(String key) {
        return key.substring(key.indexOf(INFIX) + INFIX.length());
    }

    /** Throws an {@link IllegalArgumentException} unless a message could have this key. */
    public static String checkKey(String key) {
        if (!isKey(key)) throw new IllegalArgumentException("'%s' is not the id of a timer or message".formatted(key));
        Limits.checkKey("recipient's key", recipientOf(key));
        Limits.checkKey("message's id", idOf(key));
        return key;
    }

    public static boolean isMessage(Entity entity) {
        return entity.getTypeName().equals(TYPE);
    }

    public static boolean isFromBackend(Message message) {
        return message.getId().startsWith(BACKEND_ID);
    }

    /** The name of the schema of a message type's bodies. */
    public static String bodyType(String messageType) {
        return "message:" + messageType;
    }

    public static String answerType(String messageType) {
        return "answer:" + messageType;
    }

    /** Whether a name in the catalog is no entity type's. */
    public static boolean isSchemaName(String name) {
        return Stream.of("message:", "answer:", "handler:").anyMatch(name::startsWith);
    }

    /** A schema without entries, by which a build declares that entities of a type handle a message. */
    public static StateSchema handlerSchema(String entityType, String messageType) {
        String name = "handler:" + entityType + ":" + messageType;
        return new StateSchema(new TypeInfo(
                name, 1, Map.of(), Lifetime.HANDOVER_ONLY, List.of(), List.of(), Map.of(), List.of(), List.of()));
    }

    /** It is owned, so that nothing takes it for a part of the world. */
    public static Entity entityOf(StoredMessage stored) {
        Message message = stored.getMessage();
        StateWriter out = new StateWriter();
        out.writeByte(FORMAT);
        out.writeString(message.getId());
        out.writeString(message.getTo());
        out.writeString(message.getType());
        write(out, message.getBody());
        out.writeString(message.getFrom());
        out.writeBoolean(message.getReturnable());
        out.writeLong(message.getAsker());
        write(out, message.getReturned());
        out.writeString(stored.getState().name());
        out.writeLong(stored.getNumber());
        out.writeLong(stored.getSentAt());
        out.writeLong(stored.getUntil());
        out.writeBoolean(stored.getOnDemand());
        write(out, stored.getFailure());
        write(out, stored.getAnswer());
        write(out, stored.getDigest());
        return withState(ByteBuffer.wrap(StateBlob.of(Map.of(ENTRY, out.toByteArray()))));
    }

    /** What the last version of a message has. */
    public static Entity blank() {
        return withState(ByteBuffer.allocate(0));
    }

    /** Throws a {@link StateException} or an {@link IllegalArgumentException} if the entity holds no message. */
    public static StoredMessage messageOf(Entity entity) {
        byte[] entry = StateBlob.parse(StateBlob.bytesOf(entity.getState())).get(ENTRY);
        if (entry == null) throw new StateException("the record holds no message");
        StateReader in = new StateReader(entry);
        byte format = in.readByte();
        if (format != FORMAT)
            throw new StateException("the message has format %d; this build reads 1".formatted(format));
        Message message = new Message(
                text(in),
                text(in),
                text(in),
                bytes(in),
                text(in),
                in.readBoolean(),
                0L,
                0L,
                in.readLong(),
                failure(in));
        StoredMessage stored = new StoredMessage(
                message,
                MessageState.valueOf(text(in)),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readBoolean(),
                failure(in),
                bytes(in),
                bytes(in));
        in.expectEnd();
        return stored;
    }

    /** At least two thirds of the encoded size, which the topics' limit allows for. */
    public static int sizeOf(StoredMessage stored) {
        Message message = stored.getMessage();
        int chars = message.getId().length()
                + message.getTo().length()
                + message.getType().length()
                + message.getFrom().length();
        int failures = stored.getFailure() == null && message.getReturned() == null ? 0 : 2 * Limits.MAX_TEXT_BYTES;
        return 100
                + 2 * chars
                + failures
                + message.getBody().remaining()
                + stored.getAnswer().remaining();
    }

    private static Entity withState(ByteBuffer state) {
        return new Entity(TYPE, 0, 0L, "", false, true, false, false, NOWHERE, AT_REST, state);
    }

    private static void write(StateWriter out, ByteBuffer bytes) {
        out.writeInt(bytes.remaining());
        out.writeRaw(StateBlob.bytesOf(bytes));
    }

    private static void write(StateWriter out, @Nullable Failure failure) {
        out.writeBoolean(failure != null);
        if (failure == null) return;
        out.writeString(failure.getCause().name());
        out.writeString(failure.getDetail());
    }

    private static String text(StateReader in) {
        return Objects.requireNonNullElse(in.readString(), "");
    }

    private static ByteBuffer bytes(StateReader in) {
        return ByteBuffer.wrap(in.readRaw(in.readInt()));
    }

    private static @Nullable Failure failure(StateReader in) {
        return in.readBoolean() ? new Failure(FailureCause.valueOf(text(in)), text(in)) : null;
    }
}
