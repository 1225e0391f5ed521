package dev.meshkeep.cache.store;

import static dev.meshkeep.cache.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.embedded.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends StoreContract {
    static String url;

    @BeforeAll
    static void createDatabaseThatIsInUse() throws SQLException {
        url = PostgresServer.shared().createDatabase();
        number("CREATE TABLE entity AS SELECT 1 AS one; SELECT 1");
    }

    @Override
    ObjectStore emptyStore() throws Exception {
        ObjectStore opened = sameStoreAgain();
        opened.clear();
        number("DELETE FROM meshkeep_cache.lease; SELECT 1");
        return opened;
    }

    @Override
    ObjectStore sameStoreAgain() {
        return ObjectStore.postgres(url, 16);
    }

    @AfterEach
    void noChunkOutlivesItsObjectAndOtherTablesAreUntouched() throws Exception {
        assertThat(number("SELECT count(*) FROM meshkeep_cache.chunk"
                        + " WHERE object_id NOT IN (SELECT id FROM meshkeep_cache.object)"))
                .isZero();
        assertThat(number("SELECT count(*) FROM entity")).isEqualTo(1);
        assertThat(number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
                .isEqualTo(1);
    }

    @Test
    void anObjectThatLostChunksIsRepairedByAPut() throws IOException, SQLException {
        put("a", bytes(600_000, 1));
        for (String lost : new String[] {"number = 1", "true"}) {
            number("DELETE FROM meshkeep_cache.chunk WHERE " + lost + "; SELECT 1");

            assertThat(put("a", bytes(600_000, 1))).isTrue();
            assertThat(read("a")).isEqualTo(bytes(600_000, 1));
        }
    }

    @Test
    void aWorkerInDatabaseModeUsesTheSameTables() throws IOException {
        try (SharedCache cache = SharedCache.open(Map.of("cache.mode", "database", "cache.database.url", url))) {
            assertThat(cache.put("a", bytes(10, 1)).join()).isEqualTo(PutResult.STORED);
        }
        assertThat(read("a")).isEqualTo(bytes(10, 1));
    }

    /** Runs statements, and returns the number that the last one selects. */
    static long number(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                var statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                statement.getMoreResults();
            }
            ResultSet rows = statement.getResultSet();
            rows.next();
            return rows.getLong(1);
        }
    }
}
