package dev.meshkeep.client.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The record of the store API, which exports and the dashboard use too. Beyond Nebula's fields it has {@code stowed},
 * {@code wreck} and {@code holder}, each only where it applies.
 */
public final class RecordJson {
    /** The fields that say what and where an entity is, which an operator may change. */
    public static final List<String> CONTENT = List.of(
            "name",
            "prefabName",
            "prefabId",
            "sceneId",
            "scopeKey",
            "containerId",
            "partId",
            "carrierKey",
            "position",
            "rotation",
            "velocity",
            "serverDriven",
            "owned",
            "stowed");

    /** The first line of an export has the world's schemas in this further field, so that every line is still a record. */
    public static final String SCHEMAS = "schemas";

    /** A generator of this mapper that is closed half-way leaves its JSON unfinished, so that it never looks whole. */
    public static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            // The largest state that can be allowed, in base64, is past the default.
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(64 << 20).build())
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build());

    /** The state is not base64. */
    public static final class BadStateException extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        BadStateException(IllegalArgumentException cause) {
            super("state: it is not base64: " + cause.getMessage(), cause);
        }
    }

    private RecordJson() {}

    /** Every field that a record is ever written with, and some more. */
    public static Set<String> fieldsAnd(String... more) {
        return Stream.of(
                        CONTENT,
                        List.of("key", "epoch", "state", "version", "savedAt", "savedBy", "wreck", "holder", SCHEMAS),
                        List.of(more))
                .flatMap(List::stream)
                .collect(Collectors.toUnmodifiableSet());
    }

    public static void write(JsonGenerator out, StoredEntity stored) throws IOException {
        EntityRecord record = stored.record();
        Entity entity = record.getEntity();
        Location at = entity.getLocation();
        Motion m = entity.getMotion();
        out.writeStartObject();
        out.writeStringField("key", stored.key());
        out.writeNumberField("prefabId", entity.getTypeId());
        out.writeStringField("prefabName", entity.getTypeName());
        out.writeNumberField("sceneId", entity.getSceneId());
        out.writeStringField("name", entity.getName());
        out.writeStringField("scopeKey", at.getScope());
        out.writeStringField("containerId", at.getContainer());
        out.writeStringField("partId", at.getPart());
        out.writeStringField("carrierKey", at.getCarrier());
        writeVector(out, "position", m.getX(), m.getY(), m.getZ());
        writeVector(out, "rotation", m.getQx(), m.getQy(), m.getQz(), m.getQw());
        writeVector(out, "velocity", m.getVx(), m.getVy(), m.getVz());
        out.writeNumberField("epoch", record.getEpoch());
        out.writeBooleanField("serverDriven", entity.getServerDriven());
        out.writeBooleanField("owned", entity.getOwned());
        out.writeStringField(
                "state",
                UTF_8.decode(Base64.getEncoder().encode(entity.getState().duplicate()))
                        .toString());
        out.writeNumberField("version", record.getVersion());
        out.writeNumberField("savedAt", record.getSavedAt());
        out.writeStringField("savedBy", record.getSavedBy());
        if (entity.getStowed()) out.writeBooleanField("stowed", true);
        if (entity.getWreck()) out.writeBooleanField("wreck", true);
        if (record.getHolder() != 0) out.writeStringField("holder", Topics.hex(record.getHolder()));
        out.writeEndObject();
    }

    public static ObjectNode toJson(StoredEntity stored) {
        try (TokenBuffer tokens = new TokenBuffer(MAPPER, false)) {
            write(tokens, stored);
            return MAPPER.readTree(tokens.asParser());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Reads a record and checks that it can be stored. What is missing or null reads as empty, 0 or false, and a
     * rotation as identity. Unknown fields are ignored.
     *
     * @throws IllegalArgumentException that names the field at fault
     */
    public static StoredEntity read(JsonNode json, int maxStateBytes) {
        if (!json.isObject()) throw new IllegalArgumentException("a record must be a JSON object");
        Fields in = new Fields(json);
        String key = Limits.checkKey("key", in.text("key"));
        float[] p = in.vector("position", 0, 0, 0);
        float[] q = in.vector("rotation", 0, 0, 0, 1);
        float[] v = in.vector("velocity", 0, 0, 0);
        Entity entity = new Entity(
                in.text("prefabName"),
                (int) in.whole("prefabId", Limits.MAX_TYPE_ID),
                in.whole("sceneId", Limits.MAX_UINT32),
                in.text("name"),
                in.flag("serverDriven"),
                in.flag("owned"),
                in.flag("stowed"),
                in.flag("wreck"),
                new Location(in.text("scopeKey"), in.text("containerId"), in.text("partId"), in.text("carrierKey")),
                new Motion(p[0], p[1], p[2], q[0], q[1], q[2], q[3], v[0], v[1], v[2]),
                state(in.text("state")));
        Limits.checkEntity(entity, maxStateBytes);
        if (entity.getLocation().getCarrier().equals(key)) {
            throw new IllegalArgumentException("carrierKey: the entity rides in itself");
        }
        return new StoredEntity(
                key,
                recordOf(
                        in.whole("epoch", Limits.MAX_UINT32),
                        in.whole("version", Long.MAX_VALUE),
                        in.incarnation("holder"),
                        in.whole("savedAt", Long.MAX_VALUE),
                        Limits.checkText("savedBy", in.text("savedBy")),
                        entity));
    }

    /** A record with only what its JSON has. */
    public static StoredEntity shown(StoredEntity stored) {
        EntityRecord r = stored.record();
        return new StoredEntity(
                stored.key(),
                recordOf(r.getEpoch(), r.getVersion(), r.getHolder(), r.getSavedAt(), r.getSavedBy(), r.getEntity()));
    }

    private static EntityRecord recordOf(
            long epoch, long version, long holder, long savedAt, String savedBy, Entity entity) {
        return new EntityRecord(epoch, version, holder, 0L, 0L, 0L, Change.SAVED, savedAt, savedBy, "", null, entity);
    }

    /** Refuses a null inside a vector. Only Nebula's client may send one, for NaN: it has no way to put the record right. */
    public static void requireWholeVectors(JsonNode record) {
        for (String name : List.of("position", "rotation", "velocity")) {
            if (record.path(name).valueStream().anyMatch(JsonNode::isNull)) {
                throw new IllegalArgumentException(
                        "%s: expected numbers, found null in %s".formatted(name, record.path(name)));
            }
        }
    }

    private static ByteBuffer state(String base64) {
        try {
            return ByteBuffer.wrap(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw new BadStateException(e);
        }
    }

    private static void writeVector(JsonGenerator out, String name, float... parts) throws IOException {
        out.writeArrayFieldStart(name);
        for (float part : parts) out.writeNumber(part);
        out.writeEndArray();
    }
}
