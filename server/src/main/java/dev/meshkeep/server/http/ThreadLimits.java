package dev.meshkeep.server.http;

import java.time.Duration;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.EagerContentHandler;
import org.eclipse.jetty.server.handler.EagerContentHandler.RetainedContentLoaderFactory;
import org.eclipse.jetty.server.handler.QoSHandler;

/**
 * Keeps slow clients from taking all of the server's threads. A small body is read before its request gets a thread,
 * larger ones share a few, and some are always left for the probes and for new connections.
 */
final class ThreadLimits {
    static final int THREADS = 250;

    private static final int MAX_REQUESTS = 192;
    private static final int MAX_LARGE_UPLOADS = 64;
    private static final int SMALL_BODY_BYTES = 64 << 10;
    private static final int MAX_WAITING = 1_024;
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private ThreadLimits() {}

    /** A chain of handlers, to whose end Javalin adds itself. */
    static Handler handlers() {
        QoSHandler all = atMost(MAX_REQUESTS);
        all.excludePath("/healthz", "/readyz");
        QoSHandler large = atMost(MAX_LARGE_UPLOADS);
        large.include(ThreadLimits::hasLargeBody);
        // Streams last, and have a limit of their own.
        large.excludePath("/api/watch", "/api/watch/holders");
        large.setHandler(all);
        // The limit has room to spare, since reaching it would pass the request on before its end is read.
        var small = new EagerContentHandler(large, new RetainedContentLoaderFactory(2L * SMALL_BODY_BYTES, 0, false));
        small.exclude(ThreadLimits::hasLargeBody);
        return small;
    }

    private static boolean hasLargeBody(Request request) {
        return request.getLength() > SMALL_BODY_BYTES || request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING);
    }

    private static QoSHandler atMost(int requests) {
        QoSHandler limit = new QoSHandler();
        limit.setMaxRequestCount(requests);
        limit.setMaxSuspendedRequestCount(MAX_WAITING);
        limit.setMaxSuspend(MAX_WAIT);
        return limit;
    }
}
