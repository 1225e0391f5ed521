package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.type.BodyCodec;
import dev.meshkeep.worker.type.MessageDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Makes an incarnation's messages, and adds them to the outbox. */
public final class Sends {
    private final long incarnation;
    private final String idPrefix;
    private final Outbox outbox;
    private final Saves saves;
    private final TypeRegistry registry;
    private final StateBlob.Builder blob = new StateBlob.Builder();
    private long sent;

    public Sends(long incarnation, Outbox outbox, Saves saves, TypeRegistry registry) {
        this.incarnation = incarnation;
        this.idPrefix = Topics.hex(incarnation) + "-";
        this.outbox = outbox;
        this.saves = saves;
        this.registry = registry;
    }

    /** Throws an {@link IllegalArgumentException} if it cannot be sent. */
    public Message compose(@Nullable HeldEntity from, String to, MessageDefinition type, Object body) {
        Limits.checkKey("recipient's key", to);
        ByteBuffer encoded = encode(registry.require(type).body(), body);
        boolean returnable =
                from != null && from.definition.handlers().returned().containsKey(type.name());
        String given = body instanceof RemoteGame.Named named ? named.givenName() : null;
        return new Message(
                given == null ? nextId() : given,
                to,
                type.name(),
                encoded,
                from == null ? "" : from.key,
                returnable,
                0L,
                0L,
                0L,
                null);
    }

    public Message question(String to, MessageDefinition type, Object body) {
        Message message = compose(null, to, type, body);
        message.setAsker(incarnation);
        return message;
    }

    /** The message that brings a failed one back. If this fails too, it is a dead letter. */
    public Message returnOf(StoredMessage failed) {
        Message was = failed.getMessage();
        return new Message(
                nextId(),
                was.getFrom(),
                was.getType(),
                was.getBody(),
                was.getTo(),
                false,
                0L,
                0L,
                0L,
                failed.getFailure());
    }

    public ByteBuffer encode(BodyCodec codec, Object value) {
        ByteBuffer encoded = codec.encode(value, blob);
        saves.noteUse(codec.schema());
        return encoded;
    }

    public void write(Message message, @Nullable Transaction transaction) {
        String to = message.getTo();
        outbox.add(
                to,
                outbox.partitionOf(to),
                new Send(message, transaction),
                message.getBody().remaining());
    }

    public static String keyOf(Message message) {
        return MessageRecords.keyOf(message.getTo(), message.getId());
    }

    /** Of one length, since timers with one due time go by their ids. */
    private String nextId() {
        return idPrefix + HexFormat.of().toHexDigits(++sent, 11);
    }
}
