package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * The baseline: an object is a blob in a SQL table, read whole for every request, on the web server's
 * threads. It has the same server and token check as the cache, and a prepared statement for every connection.
 */
final class BlobHandler extends Handler.Abstract {
    private static final int SLICE_BYTES = 256 * 1024;

    private final String prefix;
    private final Router router;
    private final BlockingQueue<PreparedStatement> queries = new ArrayBlockingQueue<>(ReadBench.CONNECTIONS);

    BlobHandler(String prefix, String jdbcUrl, Router router) throws SQLException {
        this.prefix = prefix;
        this.router = router;
        while (queries.remainingCapacity() > 0) {
            Connection connection = DriverManager.getConnection(jdbcUrl);
            queries.add(connection.prepareStatement("SELECT checksum, bytes FROM blob_cache WHERE key = ?"));
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) throws Exception {
        String path = request.getHttpURI().getPath();
        if (!path.startsWith(prefix)) {
            return false;
        }
        router.authorize(request, Role.READ);
        String checksum;
        byte[] bytes;
        PreparedStatement query = queries.take();
        try {
            query.setString(1, path.substring(prefix.length()));
            try (ResultSet row = query.executeQuery()) {
                row.next();
                checksum = row.getString(1);
                bytes = row.getBytes(2);
            }
        } finally {
            queries.add(query);
        }

        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, "application/octet-stream")
                .put("X-Nebula-Checksum", checksum);
        write(response, ByteBuffer.wrap(bytes), done);
        return true;
    }

    /** In slices: the JDK copies all that is left of a heap buffer each time that a socket takes a part of it. */
    private static void write(Response response, ByteBuffer bytes, Callback done) throws IOException {
        response.getHeaders().put(HttpHeader.CONTENT_LENGTH, bytes.remaining());
        while (bytes.remaining() > SLICE_BYTES) {
            Content.Sink.write(response, false, bytes.slice(bytes.position(), SLICE_BYTES));
            bytes.position(bytes.position() + SLICE_BYTES);
        }
        response.write(true, bytes, done);
    }
}
