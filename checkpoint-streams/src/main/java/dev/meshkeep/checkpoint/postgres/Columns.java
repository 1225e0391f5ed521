package dev.meshkeep.checkpoint.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.log.Hashes;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.state.StateBlob;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A version as a row of {@code entity} or {@code history}, and back. */
public final class Columns {
    private record Column(
            String name, String type, IntFunction<Object[]> array, Function<Version, @Nullable Object> value) {}

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Hashes::sha256);

    /** In the order in which {@link #read} takes them. */
    private static final List<Column> ALL = List.of(
            text("key", Version::key),
            number("log_offset", Version::offset),
            number("logged_at_ms", Version::loggedAt),
            number("epoch", v -> v.record().getEpoch()),
            number("version", v -> v.record().getVersion()),
            number("holder", v -> v.record().getHolder()),
            number("sequence", v -> v.record().getSequence()),
            number("unloaded_under", v -> v.record().getUnloadedUnder()),
            text("change", v -> v.record().getChange().name()),
            number("saved_at_ms", v -> v.record().getSavedAt()),
            text("saved_by", v -> v.record().getSavedBy()),
            text("reason", v -> v.record().getReason()),
            new Column(
                    "atomic_save",
                    "jsonb",
                    String[]::new,
                    v -> jsonOf(v.record().getTransaction())),
            text("type_name", v -> entity(v).getTypeName()),
            number("type_id", v -> entity(v).getTypeId()),
            number("scene_id", v -> entity(v).getSceneId()),
            text("name", v -> entity(v).getName()),
            flag("server_driven", Entity::getServerDriven),
            flag("owned", Entity::getOwned),
            flag("stowed", Entity::getStowed),
            flag("wreck", Entity::getWreck),
            text("scope", v -> entity(v).getLocation().getScope()),
            text("container", v -> entity(v).getLocation().getContainer()),
            text("part", v -> entity(v).getLocation().getPart()),
            text("carrier", v -> entity(v).getLocation().getCarrier()),
            real("x", Motion::getX),
            real("y", Motion::getY),
            real("z", Motion::getZ),
            real("qx", Motion::getQx),
            real("qy", Motion::getQy),
            real("qz", Motion::getQz),
            real("qw", Motion::getQw),
            real("vx", Motion::getVx),
            real("vy", Motion::getVy),
            real("vz", Motion::getVz),
            new Column(
                    "state",
                    "bytea",
                    byte[][]::new,
                    v -> StateBlob.bytesOf(entity(v).getState())),
            number("digest", v -> digestOf(entity(v))));

    /** What a pose record changes, and its key, epoch and base. */
    private static final List<Column> OF_POSE = Stream.of(
                    ALL.subList(0, indexOf("type_name")),
                    ALL.subList(indexOf("x"), indexOf("state")),
                    List.of(number("base", v -> v.record().getBase())))
            .flatMap(List::stream)
            .toList();

    public static final String NAMES = joined(ALL, Column::name);

    public static final String NAMES_WITHOUT_STATE = namesWith(Map.of("state", "''::bytea"));

    /** Rows made of one array parameter for each column. */
    static final String FROM_ARRAYS = "select * from " + unnest(ALL);

    /** The same with one more array, and a salt before them all: see {@link FieldsColumn}. */
    static final String WITH_FIELDS =
            "select r.*, r.digest # ? from unnest(%s, ?::jsonb[]) r(%s, fields)".formatted(parameters(ALL), NAMES);

    static final String SET_TO_EXCLUDED = setTo("excluded", ALL.subList(1, ALL.size()));

    /** Applies pose records, under the condition of {@link dev.meshkeep.schemas.PoseRecords#continues}. */
    static final String MOVE = """
            update entity e set %s from %s p(%s)
            where e.key = p.key and e.epoch = p.epoch and p.base <= e.version and e.version < p.version""".formatted(
                    setTo("p", OF_POSE.subList(1, OF_POSE.size() - 1)), unnest(OF_POSE), joined(OF_POSE, Column::name));

    private Columns() {}

    /** The columns, with expressions in place of some. */
    static String namesWith(Map<String, String> expressions) {
        return joined(ALL, column -> expressions.getOrDefault(column.name(), column.name()));
    }

    /** Like {@link #FROM_ARRAYS}, with so many more arrays of text. */
    static String withTexts(int more) {
        return "select * from unnest(%s%s)".formatted(parameters(ALL), ", ?::text[]".repeat(more));
    }

    /** The parameters of {@link #FROM_ARRAYS}. */
    static Object[] arraysOf(Sql sql, List<Version> versions) throws SQLException {
        return arraysOf(ALL, sql, versions);
    }

    /** The parameters of {@link #MOVE}. */
    static Object[] arraysOfPoses(Sql sql, List<Version> poses) throws SQLException {
        return arraysOf(OF_POSE, sql, poses);
    }

    private static Object[] arraysOf(List<Column> columns, Sql sql, List<Version> versions) throws SQLException {
        List<Object> arrays = new ArrayList<>();
        for (Column column : columns) {
            Object[] values = column.array().apply(versions.size());
            Arrays.setAll(values, i -> column.value().apply(versions.get(i)));
            arrays.add(sql.array(column.type(), values));
        }
        return arrays.toArray();
    }

    /** Begins a row of {@link #NAMES} and so many more values. */
    static void copy(Version version, BinaryCopy into, int more) throws SQLException {
        into.beginRow(ALL.size() + more);
        for (Column column : ALL) into.add(column.type(), column.value().apply(version));
    }

    /** Reads a row that starts with {@link #NAMES}. */
    public static Version read(ResultSet r) throws SQLException {
        Location location = new Location(r.getString(22), r.getString(23), r.getString(24), r.getString(25));
        Motion motion = new Motion();
        for (int field = 0; field < 10; field++) motion.put(field, r.getFloat(26 + field));
        Entity entity = new Entity(
                r.getString(14),
                r.getInt(15),
                r.getLong(16),
                r.getString(17),
                r.getBoolean(18),
                r.getBoolean(19),
                r.getBoolean(20),
                r.getBoolean(21),
                location,
                motion,
                ByteBuffer.wrap(r.getBytes(36)));
        EntityRecord record = new EntityRecord(
                r.getLong(4),
                r.getLong(5),
                r.getLong(6),
                r.getLong(7),
                r.getLong(8),
                0L,
                Change.valueOf(r.getString(9)),
                r.getLong(10),
                r.getString(11),
                r.getString(12),
                transactionOf(r.getString(13)),
                entity);
        return new Version(r.getString(1), r.getLong(2), r.getLong(3), record);
    }

    /** A hash of all but the motion. A version that changes it goes into the history. */
    static long digestOf(Entity e) {
        Location at = e.getLocation();
        MessageDigest digest = SHA_256.get();
        String flags = e.getTypeId() + " " + e.getSceneId() + e.getServerDriven() + e.getOwned() + e.getStowed()
                + e.getWreck();
        digest.update(String.join(
                        "\0",
                        flags,
                        e.getTypeName(),
                        e.getName(),
                        at.getScope(),
                        at.getContainer(),
                        at.getPart(),
                        at.getCarrier(),
                        "")
                .getBytes(UTF_8));
        digest.update(e.getState().duplicate());
        return ByteBuffer.wrap(digest.digest()).getLong();
    }

    private static @Nullable String jsonOf(@Nullable Transaction save) {
        if (save == null) return null;
        ObjectNode json = JSON.createObjectNode()
                .put("id", save.getId())
                .put("writer", save.getWriter())
                .put("sequence", save.getSequence());
        ArrayNode members = json.putArray("members");
        save.getMembers()
                .forEach(member ->
                        members.addObject().put("key", member.getKey()).put("epoch", member.getEpoch()));
        return json.toString();
    }

    private static @Nullable Transaction transactionOf(@Nullable String text) throws SQLException {
        if (text == null) return null;
        try {
            JsonNode json = JSON.readTree(text);
            List<TransactionMember> members = new ArrayList<>();
            for (JsonNode member : json.path("members")) {
                members.add(new TransactionMember(
                        member.path("key").asText(), member.path("epoch").asLong()));
            }
            return new Transaction(
                    json.path("id").asText(),
                    json.path("writer").asLong(),
                    json.path("sequence").asLong(),
                    members);
        } catch (JsonProcessingException e) {
            throw new SQLException("atomic_save does not hold JSON", e);
        }
    }

    private static Entity entity(Version version) {
        return version.record().getEntity();
    }

    private static int indexOf(String name) {
        return ALL.stream().map(Column::name).toList().indexOf(name);
    }

    private static String unnest(List<Column> columns) {
        return "unnest(%s)".formatted(parameters(columns));
    }

    private static String parameters(List<Column> columns) {
        return joined(columns, column -> "?::" + column.type() + "[]");
    }

    private static String setTo(String row, List<Column> columns) {
        return joined(columns, column -> "%s = %s.%1$s".formatted(column.name(), row));
    }

    private static String joined(List<Column> columns, Function<Column, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }

    private static Column text(String name, Function<Version, String> value) {
        return new Column(name, "text", String[]::new, value::apply);
    }

    private static Column number(String name, ToLongFunction<Version> value) {
        return new Column(name, "int8", Long[]::new, value::applyAsLong);
    }

    private static Column flag(String name, Predicate<Entity> value) {
        return new Column(name, "bool", Boolean[]::new, v -> value.test(entity(v)));
    }

    private static Column real(String name, Function<Motion, Float> value) {
        return new Column(
                name, "float4", Float[]::new, v -> value.apply(entity(v).getMotion()));
    }
}
