package dev.meshkeep.checkpoint.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.event.Entity;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code entity.fields} true to the states. New versions bring their fields with them. The other rows are gone through
 * once for each catalog: those from before the column, from an earlier release's writer, or from before a schema or a rename.
 */
final class FieldsColumn {
    /** With these no value nears the limits of jsonb, which would stall the projection. */
    private static final int MAX_STATE_BYTES = 1 << 20;

    private static final int MAX_JSON_CHARS = 16 << 20;

    private static final int KEYS_PER_STEP = 2_000;
    private static final int BYTES_PER_STEP = 8 << 20;
    private static final long LOOK_EVERY_NANOS = 1_000_000_000L;
    private static final ObjectWriter JSON = new ObjectMapper().writer().with(new WithoutNul());

    private static final String LAST_KEY = """
            select max(key) from (
                select key, sum(octet_length(state)) over (order by key) - octet_length(state) as bytes_before
                from (select key, state from entity where key > ? order by key limit %d) next) step
            where bytes_before <= %d""".formatted(KEYS_PER_STEP, BYTES_PER_STEP);

    private static final String OUTDATED = """
            select key, type_name, state from entity
            where key > ? and key <= ? and type_name = any(?) and (fields is null or fields_digest is distinct from digest # ?)""";

    private static final String FILL = """
            update entity e set fields = filled.fields, fields_digest = e.digest # ?
            from unnest(?::text[], ?::jsonb[]) filled(key, fields) where e.key = filled.key and e.key > ? and e.key <= ?""";

    private record Filled(String key, @Nullable String json) {}

    private final Supplier<FieldCatalog> catalogs;
    private FieldCatalog catalog;
    private long lookedNanos = System.nanoTime();

    /** The rows up to this key are done; null once all are. */
    private @Nullable String cursor = "";

    FieldsColumn(Supplier<FieldCatalog> catalogs) {
        this.catalogs = catalogs;
        catalog = catalogs.get();
    }

    /** Whether there are rows to go through. */
    boolean hasWork() {
        if (System.nanoTime() - lookedNanos >= LOOK_EVERY_NANOS) {
            FieldCatalog now = catalogs.get();
            if (!now.equals(catalog)) cursor = "";
            catalog = now;
            lookedNanos = System.nanoTime();
        }
        return cursor != null && !catalog.typeNames().isEmpty();
    }

    /** A row's {@code fields_digest} is its digest and this, so that a rename outdates it. */
    long salt() {
        return catalog.naming();
    }

    /** An array parameter with the fields of each version. */
    Object of(Sql sql, List<Version> versions) throws SQLException {
        return sql.array(
                "jsonb",
                versions.stream()
                        .map(version -> version.record().getEntity())
                        .map(entity -> jsonOf(entity.getTypeName(), entity.getState()))
                        .toArray(String[]::new));
    }

    /** Ends a row with its {@code fields} and {@code fields_digest}. */
    void copy(Entity entity, BinaryCopy into) throws SQLException {
        into.add("jsonb", jsonOf(entity.getTypeName(), entity.getState()));
        into.add("int8", Columns.digestOf(entity) ^ salt());
    }

    /** Fills the next rows, in the writer's own transaction. If that fails, so does the spell that this belongs to. */
    void step(Sql sql) throws SQLException {
        String after = cursor;
        if (after == null || catalog.typeNames().isEmpty()) return;
        cursor = sql.list(LAST_KEY, row -> Optional.ofNullable(row.getString(1)), after)
                .get(0)
                .orElse(null);
        if (cursor == null) return;
        List<Filled> rows = sql.list(
                OUTDATED,
                row -> new Filled(row.getString(1), jsonOf(row.getString(2), ByteBuffer.wrap(row.getBytes(3)))),
                after,
                cursor,
                catalog.typeNames(),
                salt());
        if (rows.isEmpty()) return;
        sql.update(
                FILL,
                salt(),
                rows.stream().map(Filled::key).toList(),
                sql.array("jsonb", rows.stream().map(Filled::json).toArray(String[]::new)),
                after,
                cursor);
    }

    private @Nullable String jsonOf(String typeName, ByteBuffer state) {
        Map<String, @Nullable Object> fields =
                state.remaining() > MAX_STATE_BYTES ? null : catalog.fieldsOf(typeName, state, field -> true);
        try {
            String json = fields == null ? null : JSON.writeValueAsString(fields);
            return json == null || json.length() > MAX_JSON_CHARS ? null : json;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** jsonb refuses NUL, which a player's text may hold. */
    private static final class WithoutNul extends CharacterEscapes {
        private static final long serialVersionUID = 1;
        private final int[] codes = standardAsciiEscapesForJSON();

        WithoutNul() {
            codes[0] = ESCAPE_CUSTOM;
        }

        @Override
        public int[] getEscapeCodesForAscii() {
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return character == 0 ? new SerializedString("\uFFFD") : null;
        }
    }
}
