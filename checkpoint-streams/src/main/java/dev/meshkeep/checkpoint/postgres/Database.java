package dev.meshkeep.checkpoint.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.Topics;
import java.sql.SQLException;
import java.time.Duration;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Connections to the schema of one mesh's projection, which has the mesh's name. Nothing connects until it is used. */
public final class Database implements AutoCloseable {
    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    private static final int MAX_CONNECTIONS = 12;

    private final String schema;
    private final HikariDataSource pool;
    private boolean migrated;

    public Database(String url, Topics mesh) {
        schema = mesh.mesh();
        HikariConfig config = new HikariConfig();
        config.setPoolName("meshkeep-projection");
        config.setJdbcUrl(DatabaseUrl.jdbc(url));

        config.setMaximumPoolSize(MAX_CONNECTIONS);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(3_000);
        config.setValidationTimeout(1_000);
        config.setInitializationFailTimeout(-1);
        config.addDataSourceProperty("ApplicationName", "meshkeep");
        config.addDataSourceProperty("tcpKeepAlive", "true");
        // Prepared statements get their rows in binary, which spares hex for the states and decimals for the poses.
        config.addDataSourceProperty("prepareThreshold", "1");
        pool = new HikariDataSource(config);
    }

    /** Runs one transaction, and turns its failure into an {@link UnavailableException}. */
    public <T> T transact(Work<T> work) {
        try (Sql sql = begin(Sql.PATIENCE)) {
            T result = work.run(sql);
            sql.commit();
            return result;
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    /** A transaction, which closing rolls back unless it was committed. */
    public Sql begin(Duration patience) throws SQLException {
        return new Sql(pool.getConnection(), schema, patience);
    }

    /** Whether the database has this mesh's projection. */
    public boolean hasProjection() {
        return transact(Database::hasProjection);
    }

    static boolean hasProjection(Sql sql) throws SQLException {
        return sql.hasTable("projection");
    }

    /** Brings the tables up to date, and creates them again if they were dropped. */
    synchronized void migrate() {
        if (hasProjection() && migrated) return;
        String encoding = transact(
                sql -> sql.list("show server_encoding", row -> row.getString(1)).get(0));
        if (!encoding.equals("UTF8")) {
            throw new UnavailableException(
                    "the database's encoding is %s, and keys and names need UTF8".formatted(encoding));
        }
        try {
            Flyway.configure(Database.class.getClassLoader())
                    .dataSource(pool)
                    .schemas(schema)
                    .locations("classpath:dev/meshkeep/checkpoint/migrations")
                    .load()
                    .migrate();
            migrated = true;
        } catch (FlywayException e) {
            throw new UnavailableException("cannot set up the schema %s: %s".formatted(schema, e.getMessage()), e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
