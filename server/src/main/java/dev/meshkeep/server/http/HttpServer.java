package dev.meshkeep.server.http;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The service's HTTP server. By itself it serves only {@code /healthz} and {@code /readyz}. */
public final class HttpServer implements AutoCloseable {
    /** The limit on a body that is read whole. A handler that streams the body sets its own. */
    public static final int MAX_BODY_BYTES = 8 << 20;

    private final Javalin javalin;
    private final URI url;

    private HttpServer(Javalin javalin, URI url) {
        this.javalin = javalin;
        this.url = url;
    }

    /** A server on a free port of the loopback interface, unless told otherwise. */
    public static Builder builder(Tokens tokens) {
        return new Builder(tokens);
    }

    /** Where a client on this machine reaches the server. */
    public URI url() {
        return url;
    }

    @Override
    public void close() {
        javalin.stop();
    }

    /** The settings of a server. */
    public static final class Builder {
        private static final int MAX_SELECTORS = 8;
        private static final String LOOPBACK = "127.0.0.1";

        private final Tokens tokens;
        private final List<Routes> routes = new ArrayList<>();
        private String host = LOOPBACK;
        private int port;
        private @Nullable SSLContext tls;
        private Consumer<AuditEntry> audit = entry -> {};
        private Supplier<List<String>> waitingFor = List::of;

        private Builder(Tokens tokens) {
            this.tokens = tokens;
        }

        public Builder listen(String host, int port) {
            this.host = host;
            this.port = port;
            return this;
        }

        /** Serves HTTPS, and no plain HTTP. */
        public Builder tls(SSLContext tls) {
            this.tls = tls;
            return this;
        }

        /** Receives each admin action before its answer is sent, on the request's thread. */
        public Builder audit(Consumer<AuditEntry> audit) {
            this.audit = audit;
            return this;
        }

        /** Names what keeps the service from being ready; it is ready while the list is empty. */
        public Builder readiness(Supplier<List<String>> waitingFor) {
            this.waitingFor = waitingFor;
            return this;
        }

        public Builder routes(Routes more) {
            routes.add(more);
            return this;
        }

        /** Starts to listen, or throws an {@link UncheckedIOException} that says why it cannot. */
        public HttpServer start() {
            Javalin javalin = Javalin.create(this::configure);
            try {
                javalin.start();
                String reachable = host.equals("0.0.0.0") || host.equals("::") ? LOOPBACK : host;
                String scheme = tls == null ? "http" : "https";
                return new HttpServer(javalin, new URI(scheme, null, reachable, javalin.port(), null, null, null));
            } catch (JavalinException | URISyntaxException e) {
                javalin.stop();
                Throwable cause = e;
                while (cause.getCause() != null) {
                    cause = cause.getCause();
                }
                throw new UncheckedIOException(new IOException(
                        "cannot serve HTTP on %s, port %d: %s".formatted(host, port, cause.getMessage()), e));
            }
        }

        private void configure(JavalinConfig config) {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            config.router.ignoreTrailingSlashes = true;
            config.http.prefer405over404 = true;
            config.http.maxRequestSize = MAX_BODY_BYTES;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.jetty.addConnector(this::connector);
            ErrorReplies.install(config);
            config.routes.before(request -> request.header("X-Content-Type-Options", "nosniff"));
            config.routes.after(request -> AuditEntry.of(request).ifPresent(audit));

            DirectFirst root = new DirectFirst();
            root.setHandler(ThreadLimits.handlers());
            config.jetty.threadPool = new QueuedThreadPool(ThreadLimits.THREADS);
            config.jetty.modifyServer(server -> server.setHandler(root));

            Router router = new Router(config.routes, root.direct(), tokens);
            router.get("/healthz", Role.ANYONE, request -> request.json(Map.of("ok", true)));
            router.get("/readyz", Role.ANYONE, request -> {
                List<String> awaited = waitingFor.get();
                if (!awaited.isEmpty()) {
                    throw HttpError.unavailable("waiting for " + String.join(", ", awaited));
                }
                request.json(Map.of("ok", true));
            });
            routes.forEach(part -> part.addTo(router));
        }

        private Connector connector(Server server, HttpConfiguration http) {
            http.setSendServerVersion(false);
            // Jetty would otherwise take a token that differs only in case for one seen earlier on the connection.
            http.setHeaderCacheCaseSensitive(true);
            // Small cached objects are answered on these threads, and Jetty would have one for every two cores.
            int selectors = Math.min(MAX_SELECTORS, Runtime.getRuntime().availableProcessors());
            ServerConnector connector;
            if (tls == null) {
                connector = new ServerConnector(server, 1, selectors, new HttpConnectionFactory(http));
            } else {
                // Probes come by IP address, which no certificate names.
                http.addCustomizer(new SecureRequestCustomizer(false));
                SslContextFactory.Server factory = new SslContextFactory.Server();
                factory.setSslContext(tls);
                connector = new ServerConnector(
                        server,
                        1,
                        selectors,
                        new SslConnectionFactory(factory, "http/1.1"),
                        new HttpConnectionFactory(http));
            }
            connector.setHost(host);
            connector.setPort(port);
            return connector;
        }
    }
}
