package dev.meshkeep.worker.kafka;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.worker.Worker;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the threads of one link share: where it leads, and whether it is over. */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** The body of a link's thread. */
    interface Task {
        void run() throws Exception;
    }

    final MeshConfig config;
    final Topics topics;
    final Wire wire;
    final long incarnation;

    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
    private volatile boolean closed;

    Session(MeshConfig config, Wire wire, long incarnation) {
        this.config = config;
        this.topics = config.topics();
        this.wire = wire;
        this.incarnation = incarnation;
    }

    /** Starts a thread whose failure breaks the link. */
    Thread start(String role, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (Exception | Error e) {
                        if (!closed) fail(role, e);
                    }
                },
                "meshkeep-" + role);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    String clientId(String role) {
        return "%s-%s-%s".formatted(topics.mesh(), role, Topics.hex(incarnation));
    }

    void fail(String role, Throwable cause) {
        Throwable root = cause;
        while (root.getCause() != null) root = root.getCause();
        String why = "%s: %s".formatted(root.getClass().getSimpleName(), root.getMessage());
        if (failure.compareAndSet(null, why)) LOG.debug("the link's {} failed", role, cause);
    }

    @Nullable
    String failure() {
        return failure.get();
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isOver() {
        return closed || failure.get() != null;
    }
}
