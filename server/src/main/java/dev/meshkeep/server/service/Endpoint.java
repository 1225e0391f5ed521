package dev.meshkeep.server.service;

import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Tokens;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.slf4j.LoggerFactory;

/**
 * Where the service will serve HTTP. It is settled first, because the parts need the address before the server starts.
 *
 * @param local the address for clients on this machine
 * @param advertised the address for everyone else
 */
record Endpoint(String host, int port, Optional<SSLContext> tls, URI local, URI advertised) {
    static Endpoint of(Settings settings) throws IOException {
        String host = settings.get(Keys.HOST);
        int port = settings.get(Keys.PORT) == 0 ? Loopback.freePort() : settings.get(Keys.PORT);
        InetAddress address = tryListening(host, port);
        Optional<SSLContext> tls = settings.find(Keys.TLS_KEYSTORE)
                .map(file -> loadTls(file, settings.find(Keys.TLS_PASSWORD).orElse("")));
        if (tls.isEmpty() && !address.isLoopbackAddress()) {
            LoggerFactory.getLogger(Endpoint.class)
                    .warn(
                            "HTTP listens on {} without TLS, so tokens cross the network in the clear; see tls.keystore",
                            host);
        }
        String scheme = tls.isPresent() ? "https" : "http";
        URI local = url(scheme, address.isAnyLocalAddress() ? Loopback.HOST : host, port);
        URI advertised = settings.find(Keys.ADVERTISED_URL).orElse(local);
        if (address.isAnyLocalAddress() && settings.find(Keys.ADVERTISED_URL).isEmpty()) {
            advertised = url(scheme, InetAddress.getLocalHost().getHostAddress(), port);
        }
        // A certificate names the advertised host, and seldom the loopback address.
        return new Endpoint(host, port, tls, tls.isPresent() ? advertised : local, advertised);
    }

    HttpServer.Builder server(Tokens tokens) {
        HttpServer.Builder server = HttpServer.builder(tokens).listen(host, port);
        return tls.map(server::tls).orElse(server);
    }

    private static InetAddress tryListening(String host, int port) {
        try (ServerSocket socket = new ServerSocket()) {
            InetAddress address = InetAddress.getAllByName(host)[0];
            socket.bind(new InetSocketAddress(address, port));
            return address;
        } catch (IOException e) {
            throw new UserError("cannot serve HTTP on %s, port %d: %s".formatted(host, port, e.getMessage()), e);
        }
    }

    private static URI url(String scheme, String host, int port) {
        return URI.create(
                scheme + "://" + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port);
    }

    private static SSLContext loadTls(Path file, String password) {
        try {
            KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
            boolean hasKey = false;
            for (String alias : Collections.list(store.aliases())) {
                hasKey |= store.isKeyEntry(alias);
            }
            if (!hasKey) {
                throw new IOException("it holds no private key");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password.toCharArray());
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(keys.getKeyManagers(), null, null);
            return tls;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new UserError("cannot use %s as tls.keystore: %s".formatted(file, Failures.describe(e)), e);
        }
    }
}
