package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.read.UnavailableException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.postgresql.PGConnection;

/** One transaction. A parameter that is a collection of strings becomes an array. */
public final class Sql implements AutoCloseable {
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** A blocked socket ignores interrupts, so only a time limit frees a thread from a database that has gone silent. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** For statements that go through a whole table. */
    public static final Duration LONG_PATIENCE = Duration.ofHours(1);

    private static final int FETCH_BYTES = 32 << 20;

    private final Connection connection;

    Sql(Connection connection, String schema, Duration patience) throws SQLException {
        this.connection = connection;
        try {
            connection.setNetworkTimeout(Runnable::run, (int) patience.toMillis());
            connection.setAutoCommit(false);
            // For this transaction alone: behind a pooler, the next may get another session.
            update("set local search_path = \"" + schema.replace("\"", "\"\"") + "\"");
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    public static UnavailableException unavailable(SQLException e) {
        Throwable cause = e.getCause() instanceof SQLException inner ? inner : e;
        return new UnavailableException(
                "PostgreSQL: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
                e);
    }

    public int update(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    public <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
        List<T> all = new ArrayList<>();
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) all.add(reader.read(rows));
        }
        return all;
    }

    /** The first value of the first row, where null is 0. */
    public long number(String sql, Object... parameters) throws SQLException {
        return list(sql, row -> row.getLong(1), parameters).get(0);
    }

    /** A database that an earlier release left lacks some. */
    public boolean hasTable(String name) throws SQLException {
        return number("select count(to_regclass(?))", name) > 0;
    }

    /** Goes through any number of rows, none of which has more bytes than given, a few at a time. */
    public void stream(String sql, long maxRowBytes, RowVisitor visitor, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.setFetchSize((int) (1 + FETCH_BYTES / (maxRowBytes + 4_096)));
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) visitor.visit(rows);
            }
        }
    }

    BinaryCopy copyInto(String table, String columns) throws SQLException {
        return new BinaryCopy(connection.unwrap(PGConnection.class).getCopyAPI(), table, columns);
    }

    public Object array(String type, Object[] values) throws SQLException {
        return connection.createArrayOf(type, values);
    }

    public void commit() throws SQLException {
        connection.commit();
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(
                    i + 1,
                    parameters[i] instanceof Collection<?> texts
                            ? array("text", texts.toArray(String[]::new))
                            : parameters[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
