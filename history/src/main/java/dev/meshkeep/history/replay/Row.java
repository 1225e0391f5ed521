package dev.meshkeep.history.replay;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import java.util.Objects;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** One entity or stored message of a world. It is decoded only if someone looks inside, so an export just copies bytes. */
public final class Row {
    /** The length of Avro's single-object header. */
    public static final int HEADER_BYTES = 10;

    /** Tells this build's schema of a record from any other. */
    public static final long FINGERPRINT = SchemaNormalization.parsingFingerprint64(EntityRecord.getClassSchema());

    private static final Framing<EntityRecord> FRAMING = Wire.singleObject().entities();

    private final String key;
    private byte @Nullable [] encoded;
    private @Nullable EntityRecord record;

    public Row(String key, EntityRecord record) {
        this.key = key;
        this.record = record;
    }

    /** @param encoded what {@link #encoded} gives */
    public Row(String key, byte[] encoded) {
        this.key = key;
        this.encoded = encoded;
    }

    public String key() {
        return key;
    }

    public boolean isMessage() {
        return MessageRecords.isKey(key);
    }

    public EntityRecord record() {
        if (record == null) record = FRAMING.decode(Objects.requireNonNull(encoded));
        return record;
    }

    public Entity entity() {
        return record().getEntity();
    }

    /** The record in Avro's single-object encoding, with this build's schema. */
    public byte[] encoded() {
        if (encoded == null) encoded = FRAMING.encode(record());
        return encoded;
    }
}
