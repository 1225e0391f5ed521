package dev.meshkeep.history.imports;

import dev.meshkeep.checkpoint.postgres.DatabaseUrl;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The {@code nebula_entity} table of a SQLite or PostgreSQL database, as one transaction sees it. It is only read. */
public final class NebulaTable implements World {
    private static final String TABLE = "nebula_entity";
    private static final Set<String> ADDED_LATER = Set.of("scope_key", "part_id");
    private static final List<String> MOTION =
            List.of("pos_x", "pos_y", "pos_z", "rot_x", "rot_y", "rot_z", "rot_w", "vel_x", "vel_y", "vel_z");
    private static final int ROWS_PER_FETCH = 200;

    private final String name;
    private final Connection connection;
    private final Map<String, Integer> columns = new HashMap<>();
    private long rowNumber;
    private String key = "";

    private NebulaTable(String name, Connection connection) {
        this.name = name;
        this.connection = connection;
    }

    public static World inSqlite(Path file) {
        return open(file.toString(), "jdbc:sqlite:" + file.toUri() + "?mode=ro")
                .orElseThrow(() -> new IllegalArgumentException("%s has no table %s".formatted(file, TABLE)));
    }

    /** The table, if the database has it. */
    public static Optional<World> inPostgres(String url) {
        return open("the database", DatabaseUrl.jdbc(url));
    }

    private static Optional<World> open(String name, String url) {
        try {
            Connection connection = DriverManager.getConnection(url);
            boolean found = false;
            try {
                if (!url.startsWith("jdbc:sqlite:"))
                    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                connection.setAutoCommit(false);
                try (ResultSet tables = connection.getMetaData().getTables(null, null, TABLE, null)) {
                    found = tables.next();
                }
            } finally {
                if (!found) connection.close();
            }
            return found ? Optional.of(new NebulaTable(name, connection)) : Optional.empty();
        } catch (SQLException e) {
            throw unreadable(name, e);
        }
    }

    @Override
    public Origin origin() {
        return new Origin("nebula", 0, "");
    }

    @Override
    public String position() {
        return "row %d (%s)".formatted(rowNumber, key);
    }

    @Override
    public void forEach(Consumer<Row> action) {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(ROWS_PER_FETCH);
            try (ResultSet rows = statement.executeQuery("select * from " + TABLE)) {
                ResultSetMetaData shape = rows.getMetaData();
                for (int i = 1; i <= shape.getColumnCount(); i++)
                    columns.put(shape.getColumnName(i).toLowerCase(Locale.ROOT), i);
                for (rowNumber = 1; rows.next(); rowNumber++) action.accept(read(rows));
            }
        } catch (SQLException e) {
            throw unreadable(name, e);
        }
    }

    private Row read(ResultSet row) throws SQLException {
        key = text(row, "entity_key");
        Motion motion = new Motion();
        for (int field = 0; field < MOTION.size(); field++) {
            String column = MOTION.get(field);
            // SQLite stores NaN as null.
            float part = value(row, column, Number.class, "a number", Float.NaN).floatValue();
            if (Float.isNaN(part)) throw fault(column, "a number");
            motion.put(field, part);
        }
        long typeId = whole(row, "prefab_id");
        if (typeId != (int) typeId) throw fault("prefab_id", "from 0 to 65535");
        Entity entity = new Entity(
                text(row, "prefab_name"),
                (int) typeId,
                whole(row, "scene_id"),
                text(row, "name"),
                flag(row, "server_driven"),
                flag(row, "owned"),
                false,
                false,
                new Location(
                        text(row, "scope_key"),
                        text(row, "container_id"),
                        text(row, "part_id"),
                        text(row, "carrier_key")),
                motion,
                ByteBuffer.wrap(value(row, "state", byte[].class, "a blob", new byte[0])));
        return new Row(
                key,
                new EntityRecord(
                        whole(row, "epoch"),
                        whole(row, "version"),
                        0L,
                        0L,
                        0L,
                        0L,
                        Change.EDITED,
                        whole(row, "saved_at"),
                        text(row, "saved_by"),
                        "",
                        null,
                        entity));
    }

    private String text(ResultSet row, String column) throws SQLException {
        return value(row, column, String.class, "text", "");
    }

    private boolean flag(ResultSet row, String column) throws SQLException {
        return value(row, column, Object.class, "", false) instanceof Boolean flag ? flag : whole(row, column) != 0;
    }

    private long whole(ResultSet row, String column) throws SQLException {
        try {
            return new BigDecimal(value(row, column, Number.class, "a whole number", 0)
                            .toString())
                    .longValueExact();
        } catch (ArithmeticException | NumberFormatException e) {
            throw fault(column, "a whole number");
        }
    }

    /** SQLite lets any column hold anything, and JDBC would read text in a number's place as 0. */
    private <T> T value(ResultSet row, String column, Class<T> type, String expected, T ifNull) throws SQLException {
        Integer index = columns.get(column);
        if (index == null && !ADDED_LATER.contains(column)) {
            throw new IllegalArgumentException("%s: the table %s has no column %s".formatted(name, TABLE, column));
        }
        Object value = index == null ? null : row.getObject(index);
        if (value != null && !type.isInstance(value)) throw fault(column, expected);
        return value == null ? ifNull : type.cast(value);
    }

    private IllegalArgumentException fault(String column, String expected) {
        return new IllegalArgumentException("%s, %s: %s is not %s".formatted(name, position(), column, expected));
    }

    private static IllegalArgumentException unreadable(String name, SQLException e) {
        return new IllegalArgumentException("cannot read %s: %s".formatted(name, e.getMessage()), e);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw unreadable(name, e);
        }
    }
}
