package dev.meshkeep.sidecar;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.kafka.KafkaNetwork;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for games on this host, and runs a worker of one mesh for each. Any thread may call. */
public final class Sidecar implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sidecar.class);
    private static final int MIN_TOKEN_LENGTH = 16;
    private static final int MAX_TOKEN_LENGTH = 512;

    /** A worker's last saves, and its last frame. */
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(8);

    enum Phase {
        SERVING,
        DRAINING,
        CLOSED
    }

    /** What all games share. */
    record Mesh(MeshConfig config, SharedCache cache, MemoryBudget memory, long maxBacklogBytes) {}

    private final SidecarSettings settings;
    private final @Nullable String token;
    private final Listener listener;
    private final Map<Connection, Thread> connections = new ConcurrentHashMap<>();
    private volatile Phase phase = Phase.SERVING;
    private volatile @Nullable SharedCache cache;

    private Sidecar(SidecarSettings settings) {
        this.settings = settings;
        token = Listener.isTcp(settings.address()) ? tokenOf(settings) : null;
        listener = Listener.open(settings.address());
    }

    /**
     * Takes the address. Games that connect wait until it {@linkplain #serve serves}.
     *
     * @throws IllegalArgumentException with what to do, if the settings cannot be used
     */
    public static Sidecar listen(SidecarSettings settings) {
        return new Sidecar(settings);
    }

    /** Begins to take games. It does not wait for the mesh. */
    public Sidecar serve(MeshConfig config) {
        // Settings that no game could join with are refused now.
        var unused = new KafkaNetwork(config, Duration.ZERO);
        SharedCache shared = SharedCache.open(config.settings());
        cache = shared;
        Mesh mesh = new Mesh(config, shared, new MemoryBudget(settings.memoryBytes()), settings.maxBacklogBytes());
        daemon("meshkeep-sidecar", () -> accept(mesh)).start();
        return this;
    }

    /** As a game names it. */
    public String address() {
        return listener.address();
    }

    /** Takes no more games, drains those that it has, and waits at most this long for them to leave. */
    public void drain(Duration patience) {
        enter(Phase.DRAINING, patience);
    }

    /** Saves what it has of each game, and closes their connections. They join again when a sidecar is back. */
    @Override
    public void close() {
        enter(Phase.CLOSED, CLOSE_PATIENCE);
        SharedCache shared = cache;
        if (shared != null) shared.close();
    }

    static Hangup stopping() {
        return new Hangup(ClosingCause.UNAVAILABLE, "the sidecar is stopping");
    }

    private void accept(Mesh mesh) {
        while (listener.isOpen()) {
            try {
                SocketChannel socket = listener.accept();
                if (socket != null) admit(socket, mesh);
                else LOG.warn("A game of another user is turned away; run both as one user, or use TCP and a token");
            } catch (IOException e) {
                if (!listener.isOpen()) return;
                LOG.warn("A game could not be taken: {}", e.getMessage());
                // Such as for want of file descriptors, which will not end at once.
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private void admit(SocketChannel socket, Mesh mesh) throws IOException {
        Connection connection = new Connection(socket, mesh, token, () -> phase);
        if (connections.size() >= settings.maxGames()) {
            connection.refuse(new Hangup(
                    ClosingCause.UNAVAILABLE, "the sidecar has its limit of %d games".formatted(settings.maxGames())));
            return;
        }
        Thread thread = daemon("meshkeep-game", () -> {
            try {
                connection.run();
            } finally {
                connections.remove(connection);
            }
        });
        connections.put(connection, thread);
        thread.start();
    }

    private void enter(Phase next, Duration patience) {
        long deadlineNanos = System.nanoTime() + patience.toNanos();
        if (phase != Phase.CLOSED) phase = next;
        try {
            listener.close();
            connections.keySet().forEach(Connection::wake);
            for (Thread thread : connections.values())
                TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String tokenOf(SidecarSettings settings) {
        try {
            String token = settings.token().isEmpty() ? PrivateFiles.tokenIn(settings.tokenFile()) : settings.token();
            if (token.length() >= MIN_TOKEN_LENGTH && token.length() <= MAX_TOKEN_LENGTH) return token;
            throw new IllegalArgumentException("the token in %s needs %d to %d characters"
                    .formatted(
                            settings.token().isEmpty() ? settings.tokenFile() : SidecarSettings.TOKEN_VARIABLE,
                            MIN_TOKEN_LENGTH,
                            MAX_TOKEN_LENGTH));
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "the sidecar cannot keep a token in %s (%s); set %s"
                            .formatted(settings.tokenFile(), e, SidecarSettings.TOKEN_VARIABLE),
                    e);
        }
    }

    private static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
