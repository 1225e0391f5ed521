package dev.meshkeep.server.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.meshkeep.cache.http.Protocol;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.cache.store.Checksum;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/** One request, and the ways to answer it. None of them blocks. */
record Exchange(Request request, Response response, Callback done) {
    private static final HttpField BYTES = new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "application/octet-stream");
    private static final HttpField JSON = new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "application/json");
    private static final HttpField NO_SNIFFING = new PreEncodedHttpField("X-Content-Type-Options", "nosniff");

    static HttpField headerOf(Checksum checksum) {
        return new PreEncodedHttpField(Protocol.CHECKSUM_HEADER, checksum.hex());
    }

    void describeObject(HttpField checksum) {
        response.getHeaders().add(BYTES).add(NO_SNIFFING).add(checksum);
    }

    void sendObject(HttpField checksum, ByteBuffer bytes) {
        describeObject(checksum);
        response.write(true, bytes, done);
    }

    void sendJson(int status, String json) {
        response.setStatus(status);
        response.getHeaders().put(JSON).put(NO_SNIFFING);
        response.write(true, ByteBuffer.wrap(json.getBytes(US_ASCII)), done);
    }

    /**
     * Answers with an error. Many clients read no answer until they have sent their whole body, and would see only a
     * reset connection, so the body is discarded first, for at most {@code patience} and on no thread of its own.
     */
    void refuse(Refusal refusal, Duration patience) {
        if (response.isCommitted()) {
            abort(new IOException(refusal.getMessage()));
        } else if (awaitsInvitation() || request.getLength() > CacheLimits.LARGEST_OBJECT_BYTES) {
            sendError(refusal);
        } else {
            Scheduler.Task deadline = cutOffAfter(patience);
            Content.Source.consumeAll(request, Callback.from(() -> {
                deadline.cancel();
                sendError(refusal);
            }));
        }
    }

    /** Hangs up, as the only way to tell a client that an answer which has begun will not be whole. */
    void abort(Throwable cause) {
        endPoint().close(cause);
        done.failed(new EofException(cause));
    }

    /** Closes the connection after a time, which fails any read or write that is waiting on it. */
    Scheduler.Task cutOffAfter(Duration time) {
        EndPoint endPoint = endPoint();
        return request.getComponents()
                .getScheduler()
                .schedule(() -> endPoint.close(new TimeoutException("not done in " + time.toMillis() + " ms")), time);
    }

    EndPoint endPoint() {
        return request.getConnectionMetaData().getConnection().getEndPoint();
    }

    private boolean awaitsInvitation() {
        return request.getHeaders().contains(HttpHeader.EXPECT, HttpHeaderValue.CONTINUE.asString())
                && Request.getContentBytesRead(request) <= 0;
    }

    private void sendError(Refusal refusal) {
        String text =
                String.valueOf(refusal.getMessage()).replaceAll("[^ -~]", "?").replaceAll("[\"\\\\]", "\\\\$0");
        if (refusal.status() == HttpStatus.UNAUTHORIZED_401) {
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        }
        response.getHeaders().remove(Protocol.CHECKSUM_HEADER);
        response.getHeaders().remove(HttpHeader.CONTENT_LENGTH);
        sendJson(refusal.status(), "{\"ok\":false,\"error\":\"" + text + "\"}");
    }
}
