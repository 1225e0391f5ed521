package dev.meshkeep.worker.kafka;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.Wire;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the threads of one link share: where it leads, and whether it is over. */
final class Session {
    /** That of the whole library, whose public types this package cannot name. */
    static final String LOGGER = "dev.meshkeep.worker.Worker";

    private static final Logger LOG = LoggerFactory.getLogger(Session.LOGGER);

    /** The body of a link's thread. */
    interface Task {
        void run() throws Exception;
    }

    final MeshConfig config;
    final Topics topics;
    final long incarnation;

    private final Supplier<Wire> wire;
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
    private volatile boolean closed;

    Session(MeshConfig config, Supplier<Wire> wire, long incarnation) {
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

    /** Cannot fail once the receiver is positioned. */
    Wire wire() {
        return wire.get();
    }

    String clientId(String role) {
        return "%s-%s-%s".formatted(topics.mesh(), role, Topics.hex(incarnation));
    }

    void fail(String role, Throwable cause) {
        if (failure.compareAndSet(null, describe(cause))) LOG.debug("the link's {} failed", role, cause);
    }

    private String describe(Throwable failed) {
        Throwable root = failed;
        while (root.getCause() != null) root = root.getCause();
        String said = String.valueOf(root.getMessage());
        if (root instanceof AuthenticationException) {
            return "Kafka refused the login to the %s (%s); check sasl.jaas.config".formatted(config, said);
        }
        if (root instanceof AuthorizationException) {
            return "Kafka denies this login access to the %s (%s); `meshkeep doctor` lists the ACLs that it needs"
                    .formatted(config, said);
        }
        // Kafka's complaint about a malformed login line quotes the word at fault, which may be the password.
        if (said.contains("JAAS")) return "sasl.jaas.config is missing or malformed";
        return "%s: %s".formatted(root.getClass().getSimpleName(), said);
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
