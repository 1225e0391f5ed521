package dev.meshkeep.cache.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Connections to the cache's own schema, which is migrated on first use so that a database may come up late. */
final class CacheDatabase implements AutoCloseable {
    interface Work<T> {
        T run(Connection connection) throws SQLException, IOException;
    }

    /** For leases, the sweep and an operator. */
    private static final int SPARE_CONNECTIONS = 4;

    private final FluentConfiguration migrations = Flyway.configure(CacheDatabase.class.getClassLoader());
    private final HikariDataSource pool;
    private volatile boolean migrated;

    CacheDatabase(String jdbcUrl, int requestsAtOnce) {
        if (!jdbcUrl.startsWith("jdbc:postgresql:")) {
            throw new IllegalArgumentException(
                    "the cache's database must be a URL such as jdbc:postgresql://host/database?user=name");
        }
        HikariConfig config = new HikariConfig();
        config.setPoolName("meshkeep-cache");
        config.setJdbcUrl(jdbcUrl);
        config.setMaximumPoolSize(requestsAtOnce + SPARE_CONNECTIONS);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(5_000);
        config.setInitializationFailTimeout(-1);
        // A blocked socket read ignores interrupts, so only this frees a slot from a database that has gone silent.
        config.addDataSourceProperty("socketTimeout", "60");
        // Binary results from a statement's first use: as text, every byte travels as two.
        config.addDataSourceProperty("prepareThreshold", "-1");
        pool = new HikariDataSource(config);
    }

    /** Runs statements that each commit by themselves. */
    <T> T run(Work<T> work) throws IOException {
        try (Connection connection = connect()) {
            return work.run(connection);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs one statement, and returns the number of rows that it changed. */
    int update(String sql, Object... parameters) throws IOException {
        return run(connection -> update(connection, sql, parameters));
    }

    static int update(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return statement.executeUpdate();
        }
    }

    /** Closing the connection rolls back whatever it has not committed. */
    Connection connect() throws SQLException {
        if (!migrated) {
            pool.getConnection().close();
            migrate();
        }
        return pool.getConnection();
    }

    static IOException failure(SQLException cause) {
        return new IOException("the cache's database failed: " + cause.getMessage(), cause);
    }

    private synchronized void migrate() throws SQLException {
        if (migrated) {
            return;
        }
        try {
            // The history table is in the cache's schema too, apart from that of anything else in the database.
            migrations
                    .dataSource(pool)
                    .schemas("meshkeep_cache")
                    .locations("classpath:dev/meshkeep/cache/migrations")
                    .load()
                    .migrate();
            migrated = true;
        } catch (FlywayException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
