package dev.meshkeep.ops.store;

import static dev.meshkeep.client.json.RecordJson.SCHEMAS;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.state.SchemaCatalog;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A world as the store API's records, one on each line. */
final class JsonLines implements World {
    /** What the state holds, for readers who cannot decode it. */
    private static final String DECODED = "fields";

    private static final int MAX_TOKENS_PER_RECORD = 200;
    private static final int MAX_DECODED_TOKENS = 8 << 20;
    private static final int MAX_STRING_CHARS = 24 << 20;
    private static final Set<String> FIELDS = RecordJson.fieldsAnd(DECODED);
    private static final ObjectMapper READER = new ObjectMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MAX_STRING_CHARS)
                    .build())
            .build());

    private final Path file;
    private final int maxStateBytes;
    private final SchemaCatalog schemas = new SchemaCatalog();
    private FieldCatalog fields = new FieldCatalog(schemas);
    private int line;
    private int decodedTokens;
    private int tokens;

    JsonLines(Path file, int maxStateBytes) {
        this.file = file;
        this.maxStateBytes = maxStateBytes;
    }

    static long write(World world, Path file, boolean withFields, LongConsumer progress) throws IOException {
        AtomicLong count = new AtomicLong();
        try (JsonGenerator out =
                RecordJson.MAPPER.createGenerator(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16))) {
            out.setRootValueSeparator(null);
            SchemaCatalog schemas = world.schemas();
            FieldCatalog fields = new FieldCatalog(schemas);
            world.forEach(row -> {
                // Who holds an entity is no part of a backup.
                row.record().setHolder(0);
                try {
                    StoredEntity stored = new StoredEntity(row.key(), row.record());
                    boolean withSchemas =
                            count.get() == 0 && !schemas.assignments().isEmpty();
                    if (withSchemas || withFields) {
                        ObjectNode record = RecordJson.toJson(stored);
                        if (withFields) record.putPOJO(DECODED, decoded(stored, fields));
                        out.writeTree(withSchemas ? record.put(SCHEMAS, Catalogs.encode(schemas)) : record);
                    } else {
                        RecordJson.write(out, stored);
                    }
                    out.writeRaw('\n');
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                progress.accept(count.incrementAndGet());
            });
        }
        return count.get();
    }

    private static @Nullable Map<String, @Nullable Object> decoded(StoredEntity stored, FieldCatalog fields) {
        Entity entity = stored.record().getEntity();
        return fields.fieldsOf(entity.getTypeName(), entity.getState(), field -> true);
    }

    /** Only the state is imported, so a change to its fields would be lost in silence. Tools such as jq round numbers. */
    private void requireUnchanged(JsonNode given, StoredEntity stored) {
        Map<String, @Nullable Object> held = decoded(stored, fields);
        Comparator<JsonNode> roughly = (a, b) -> ((a.isNumber() && b.isNumber())
                        ? a.doubleValue() == b.doubleValue()
                        : a.asText().equals(b.asText()))
                ? 0
                : 1;
        if (held != null && !given.equals(roughly, READER.valueToTree(held)))
            throw new IllegalArgumentException(
                    "fields: they are not those of the state, which alone is imported; remove them, and use meshkeep edit afterwards");
    }

    @Override
    public SchemaCatalog schemas() {
        return schemas;
    }

    @Override
    public Origin origin() {
        return new Origin("json", 0, "");
    }

    @Override
    public String position() {
        return "line " + line;
    }

    @Override
    public void forEach(Consumer<Row> action) {
        line = 1;
        try (JsonParser in = bounded(READER.createParser(file.toFile()))) {
            while (true) {
                decodedTokens = 0;
                tokens = 0;
                JsonToken first = in.nextToken();
                if (first == null) return;
                // The records may also be the elements of one array.
                if (first == JsonToken.END_ARRAY
                        || (first == JsonToken.START_ARRAY
                                && in.getParsingContext().getNestingDepth() == 1)) continue;
                line = in.currentTokenLocation().getLineNr();
                action.accept(rowOf(READER.readTree(in)));
            }
        } catch (JsonProcessingException e) {
            // A line that was cut short shows only on the next one, and the fault is where its record began.
            if (tokens <= 1 && e.getLocation() != null) line = e.getLocation().getLineNr();
            throw fault(
                    "it is not JSON: "
                            + e.getOriginalMessage().replaceFirst("(?s)( \\(start marker|: enable `|: maybe a ).*", ""),
                    e);
        } catch (IOException e) {
            throw fault("it cannot be read: " + e.getMessage(), e);
        }
    }

    private Row rowOf(JsonNode json) {
        try {
            // A misspelt field would otherwise be imported as empty.
            json.fieldNames().forEachRemaining(name -> {
                if (!FIELDS.contains(name))
                    throw new IllegalArgumentException(
                            "%s: a record has no such field".formatted(Table.printable(name)));
            });
            RecordJson.requireWholeVectors(json);
            if (json.has(SCHEMAS)) {
                Catalogs.decode(Base64.getDecoder().decode(json.get(SCHEMAS).asText()))
                        .assignments()
                        .values()
                        .forEach(schemas::apply);
                fields = new FieldCatalog(schemas);
            }
            if (MessageRecords.isKey(json.path("key").asText())) return messageOf((ObjectNode) json);
            StoredEntity stored = RecordJson.read(json, maxStateBytes);
            if (json.hasNonNull(DECODED)) requireUnchanged(json.get(DECODED), stored);
            return new Row(stored.key(), stored.record());
        } catch (IllegalArgumentException e) {
            throw fault(String.valueOf(e.getMessage()), e);
        }
    }

    /** Its key and its type are ones that no entity may have. The import's check looks inside it. */
    private static Row messageOf(ObjectNode json) {
        EntityRecord record = RecordJson.read(
                        json.deepCopy().put("key", "message").put("prefabName", ""), Integer.MAX_VALUE)
                .record();
        record.getEntity().setTypeName(MessageRecords.TYPE);
        return new Row(json.path("key").asText(), record);
    }

    private JsonParser bounded(JsonParser parser) {
        return new JsonParserDelegate(parser) {
            @Override
            public JsonToken nextToken() throws IOException {
                if (isInDecoded(getParsingContext())
                        ? ++decodedTokens > MAX_DECODED_TOKENS
                        : ++tokens > MAX_TOKENS_PER_RECORD)
                    throw fault("it has far more values than one record; put each record on a line of its own", null);
                return super.nextToken();
            }
        };
    }

    private static boolean isInDecoded(JsonStreamContext context) {
        for (JsonStreamContext outer = context.getParent(); outer != null; outer = outer.getParent()) {
            if (DECODED.equals(outer.getCurrentName())) return true;
        }
        return false;
    }

    private IllegalArgumentException fault(String what, @Nullable Exception cause) {
        return new IllegalArgumentException("%s, %s: %s".formatted(file, position(), what), cause);
    }

    @Override
    public void close() {}
}
