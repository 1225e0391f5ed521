package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.log.Hashes;
import dev.meshkeep.query.engine.Field;
import dev.meshkeep.query.engine.SortKeys;
import dev.meshkeep.query.engine.TypeFields;
import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateReader;
import dev.meshkeep.state.StateWriter;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index of one field. Its entries follow from a record and from the schemas that it was made with, so a record's old
 * entry can always be found again. When a type gains a schema, another index takes this one's place.
 */
final class FieldIndex {
    /** The records whose state cannot be read, which a query has to count. */
    static final byte[] UNREADABLE = {1};

    /** Raise it when a record would get another entry. */
    private static final int FORMAT = 1;

    final String id;
    private final TypeFields type;
    private final Field field;

    /** It lists every record. Until then saves keep it up, and no query uses it. */
    volatile boolean ready;

    FieldIndex(TypeFields type, Field field) {
        this.type = type;
        this.field = field;
        id = idOf(type, field);
    }

    static String idOf(TypeFields type, Field field) {
        String identity = String.join("\0", Integer.toString(FORMAT), type.revision(), field.path());
        return HexFormat.of().formatHex(Hashes.sha256().digest(identity.getBytes(UTF_8)), 0, 8);
    }

    /** Null if another release wrote it. */
    static @Nullable FieldIndex decode(String id, byte[] definition) {
        try {
            StateReader in = new StateReader(definition);
            if (in.readInt() != FORMAT) return null;
            boolean ready = in.readBoolean();
            TypeFields type = new TypeFields(Codecs.STRING.read(in), Catalogs.decode(Codecs.LARGE_BYTES.read(in)));
            FieldIndex index = new FieldIndex(type, type.field(Codecs.STRING.read(in)));
            index.ready = ready;
            return index.id.equals(id) ? index : null;
        } catch (IllegalArgumentException | LaterReleaseException e) {
            return null;
        }
    }

    byte[] encode() {
        StateWriter out = new StateWriter();
        out.writeInt(FORMAT);
        out.writeBoolean(ready);
        out.writeString(type.name());
        Codecs.LARGE_BYTES.write(out, Catalogs.encode(type.catalog()));
        out.writeString(field.path());
        return out.toByteArray();
    }

    List<String> typeNames() {
        return type.typeNames();
    }

    /** The whole RocksDB key of a record's entry, or null if the index does not list it. */
    byte @Nullable [] entryOf(String key, @Nullable EntityRecord record) {
        if (record == null
                || record.getChange() == Change.DELETED
                || !typeNames().contains(record.getEntity().getTypeName())) return null;
        return SortKeys.joined(SortKeys.joined(RocksFormat.entriesOf(id), valueOf(key, record)), key.getBytes(UTF_8));
    }

    private byte[] valueOf(String key, EntityRecord record) {
        try {
            return field.sortKey(key, record);
        } catch (StateException e) {
            return UNREADABLE;
        }
    }

    @Override
    public String toString() {
        return type.name() + "." + field.path();
    }
}
