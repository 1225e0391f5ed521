package dev.meshkeep.cache.store;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Objects as rows of chunks, so that none is ever whole in memory. An upload is one transaction. */
final class PostgresStore implements ObjectStore {
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final int CHUNKS_PER_FETCH = 4;

    private static final String READ = """
            SELECT o.checksum, o.size, o.last_read_ms, c.bytes
            FROM meshkeep_cache.object o LEFT JOIN meshkeep_cache.chunk c ON c.object_id = o.id
            WHERE o.key = ? ORDER BY c.number""";
    private static final String PUBLISH = """
            INSERT INTO meshkeep_cache.object (key, id, checksum, size, last_read_ms) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (key) DO NOTHING""";
    // Leases go by the database's clock, the only one that every orchestrator shares. One that ends later than any
    // can was dated while that clock was ahead.
    private static final String LEASE = """
            INSERT INTO meshkeep_cache.lease AS held VALUES (?, ?, clock_timestamp() + ? * interval '1 millisecond')
            ON CONFLICT (key) DO UPDATE SET holder = excluded.holder, ends_at = excluded.ends_at
            WHERE held.holder = excluded.holder OR held.ends_at <= clock_timestamp()
              OR held.ends_at > clock_timestamp() + interval '%s seconds'""".formatted(2 * CacheHost.MAX_LEASE.toSeconds());

    private final CacheDatabase database;

    PostgresStore(CacheDatabase database) {
        this.database = database;
    }

    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public @Nullable StoredObject open(CacheKey key) throws IOException {
        try {
            Connection connection = database.connect();
            StoredObject object = null;
            try {
                object = read(connection, key);
                return object;
            } finally {
                if (object == null) {
                    connection.close();
                }
            }
        } catch (SQLException e) {
            throw CacheDatabase.failure(e);
        }
    }

    /** One query, and so one snapshot: a removal during the read does not cut it short. */
    private static @Nullable StoredObject read(Connection connection, CacheKey key) throws SQLException {
        connection.setAutoCommit(false);
        PreparedStatement query = connection.prepareStatement(READ);
        query.setFetchSize(CHUNKS_PER_FETCH);
        query.setString(1, key.text());
        ResultSet rows = query.executeQuery();
        if (!rows.next()) {
            return null;
        }
        return new StoredObject(
                Checksum.fromDigest(rows.getBytes("checksum")),
                rows.getLong("size"),
                rows.getLong("last_read_ms"),
                new ChunkStream(connection, rows),
                null);
    }

    @Override
    public boolean create(CacheKey key, Checksum checksum, InputStream body, long nowMillis) throws IOException {
        return database.run(connection -> {
            connection.setAutoCommit(false);
            UUID id = UUID.randomUUID();
            long size = 0;
            int number = 0;
            for (byte[] chunk = body.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = body.readNBytes(CHUNK_BYTES)) {
                CacheDatabase.update(
                        connection, "INSERT INTO meshkeep_cache.chunk VALUES (?, ?, ?)", id, number++, chunk);
                size += chunk.length;
            }
            // The key is taken last, so that a slow upload makes no other put of it wait.
            if (CacheDatabase.update(connection, PUBLISH, key.text(), id, checksum.digest(), size, nowMillis) == 0) {
                return false;
            }
            connection.commit();
            return true;
        });
    }

    @Override
    public void touch(CacheKey key, long nowMillis) throws IOException {
        database.update("UPDATE meshkeep_cache.object SET last_read_ms = ? WHERE key = ?", nowMillis, key.text());
    }

    @Override
    public boolean remove(CacheKey key) throws IOException {
        return database.update("DELETE FROM meshkeep_cache.object WHERE key = ?", key.text()) > 0;
    }

    @Override
    public void clear() throws IOException {
        // In batches, so that no statement runs into the socket's timeout however large the cache is.
        String batch =
                "DELETE FROM meshkeep_cache.object WHERE key IN (SELECT key FROM meshkeep_cache.object LIMIT 100)";
        int removed;
        do {
            removed = database.update(batch);
        } while (removed > 0);
    }

    @Override
    public void forEach(Consumer<Entry> visitor) throws IOException {
        database.run(connection -> {
            connection.setAutoCommit(false);
            try (var query = connection.prepareStatement("SELECT key, size, last_read_ms FROM meshkeep_cache.object")) {
                query.setFetchSize(5_000);
                ResultSet rows = query.executeQuery();
                while (rows.next()) {
                    visitor.accept(new Entry(new CacheKey(rows.getString(1)), rows.getLong(2), rows.getLong(3)));
                }
            }
            return true;
        });
    }

    @Override
    public boolean lease(CacheKey key, String holder, Duration length) throws IOException {
        return database.update(LEASE, key.text(), holder, length.toMillis()) > 0;
    }

    @Override
    public void release(CacheKey key, String holder) throws IOException {
        database.update("DELETE FROM meshkeep_cache.lease WHERE key = ? AND holder = ?", key.text(), holder);
    }

    @Override
    public void tidy() throws IOException {
        database.update("DELETE FROM meshkeep_cache.lease WHERE ends_at <= clock_timestamp()");
    }

    @Override
    public void close() {
        database.close();
    }
}
