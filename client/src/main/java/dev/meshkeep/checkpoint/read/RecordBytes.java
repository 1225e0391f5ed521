package dev.meshkeep.checkpoint.read;

import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.SchemaNormalization;

/** A list of records between two of our own processes: its length, then each key with its record in Avro. */
public final class RecordBytes {
    /**
     * What a client asks for in place of JSON, which costs several times as much. It names this release's schema, so a service of
     * another release does not know it, and answers in JSON.
     */
    public static final String MEDIA_TYPE = "application/vnd.meshkeep.records-%016x"
            .formatted(SchemaNormalization.parsingFingerprint64(EntityRecord.getClassSchema()));

    private RecordBytes() {}

    public static void write(List<StoredEntity> entities, Framing<EntityRecord> framing, DataOutputStream out)
            throws IOException {
        out.writeInt(entities.size());
        for (StoredEntity entity : entities) {
            byte[] record = framing.encode(entity.record());
            out.writeUTF(entity.key());
            out.writeInt(record.length);
            out.write(record);
        }
    }

    public static List<StoredEntity> read(DataInputStream in, Framing<EntityRecord> framing) throws IOException {
        List<StoredEntity> entities = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--)
            entities.add(new StoredEntity(in.readUTF(), framing.decode(in.readNBytes(in.readInt()))));
        return entities;
    }
}
