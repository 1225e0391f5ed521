package dev.meshkeep.cache.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/** An object's bytes, from the rows of an open query. It owns the connection. */
final class ChunkStream extends BlockStream {
    private final Connection connection;
    private final ResultSet rows;
    private ByteArrayInputStream chunk;

    /** The query stands on its first row. */
    ChunkStream(Connection connection, ResultSet rows) throws SQLException {
        this.connection = connection;
        this.rows = rows;
        this.chunk = currentChunk(rows);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            while (chunk.available() == 0 && rows.next()) {
                chunk = currentChunk(rows);
            }
            return length == 0 ? 0 : chunk.read(into, offset, length);
        } catch (SQLException e) {
            throw CacheDatabase.failure(e);
        }
    }

    private static ByteArrayInputStream currentChunk(ResultSet rows) throws SQLException {
        byte[] bytes = rows.getBytes("bytes");
        return new ByteArrayInputStream(bytes == null ? new byte[0] : bytes);
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException e) {
            throw CacheDatabase.failure(e);
        }
    }
}
