package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.schemas.wire.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Tells what matters of a value in the entities topic from its first few bytes. For one thread. */
final class Values {
    enum Kind {
        PLAIN,
        ATOMIC,
        DELETED,
        ATOMICALLY_DELETED,
        /** A null value: an expired tombstone, or an erased record. */
        GONE;

        boolean isAtomic() {
            return this == ATOMIC || this == ATOMICALLY_DELETED;
        }

        boolean exists() {
            return this == PLAIN || this == ATOMIC;
        }
    }

    private static final int NUMBERS_BEFORE_CHANGE =
            EntityRecord.getClassSchema().getField("change").pos();

    private static final int DELETED = Change.getClassSchema().getEnumOrdinal(Change.DELETED.name());

    private static final int FLAGS_BEFORE_LOCATION = 4;

    private final Framing<EntityRecord> framing;
    private BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

    Values(MeshConfig config) {
        framing = Wire.of(config).entities();
    }

    Kind kindOf(byte @Nullable [] value) {
        if (value == null) return Kind.GONE;
        if (!isCurrent(value)) {
            EntityRecord record = framing.decode(value);
            return kind(record.getChange() == Change.DELETED, record.getTransaction() != null);
        }
        try {
            decoder = DecoderFactory.get()
                    .binaryDecoder(value, Row.HEADER_BYTES, value.length - Row.HEADER_BYTES, decoder);
            for (int i = 0; i < NUMBERS_BEFORE_CHANGE; i++) decoder.readLong();
            boolean deleted = decoder.readEnum() == DELETED;
            decoder.readLong(); // savedAt
            decoder.skipString(); // savedBy
            decoder.skipString(); // reason
            return kind(deleted, decoder.readIndex() != 0);
        } catch (IOException e) {
            throw new UndecodableException("a value in the entities topic is cut short", e);
        }
    }

    /** Where the entity is. Call it for a value that {@link #kindOf} was just asked about, and that exists. */
    Location locationOf(byte[] value, Kind kind) {
        if (kind != Kind.PLAIN || !isCurrent(value))
            return framing.decode(value).getEntity().getLocation();
        try {
            decoder.skipString(); // typeName
            decoder.readInt();
            decoder.readLong();
            decoder.skipString(); // name
            decoder.skipFixed(FLAGS_BEFORE_LOCATION);
            return new Location(decoder.readString(), decoder.readString(), decoder.readString(), decoder.readString());
        } catch (IOException e) {
            throw new UndecodableException("a value in the entities topic is cut short", e);
        }
    }

    Row rowOf(ConsumerRecord<byte[], byte[]> logged) {
        String key = new String(logged.key(), UTF_8);
        return isCurrent(logged.value()) ? new Row(key, logged.value()) : new Row(key, framing.decode(logged.value()));
    }

    /** A whole record after the pose record that followed it, if one did. */
    Row moved(Row whole, byte @Nullable [] pose) {
        return pose == null ? whole : new Row(whole.key(), PoseRecords.last(whole.record(), decode(pose)));
    }

    EntityRecord decode(byte[] value) {
        return framing.decode(value);
    }

    Version versionOf(ConsumerRecord<byte[], byte[]> logged) {
        return new Version(
                PoseRecords.entityOf(new String(logged.key(), UTF_8)),
                logged.offset(),
                logged.timestamp(),
                framing.decode(logged.value()));
    }

    /** Whether a value has the single-object header of this build's schema. */
    private static boolean isCurrent(byte[] value) {
        return value.length > Row.HEADER_BYTES
                && value[0] == (byte) 0xC3
                && Long.reverseBytes(ByteBuffer.wrap(value).getLong(2)) == Row.FINGERPRINT;
    }

    private static Kind kind(boolean deleted, boolean atomic) {
        if (deleted) return atomic ? Kind.ATOMICALLY_DELETED : Kind.DELETED;
        return atomic ? Kind.ATOMIC : Kind.PLAIN;
    }
}
