package dev.meshkeep.sidecar;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.game.GameSession;
import dev.meshkeep.sidecar.protocol.Closing;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.Leave;
import dev.meshkeep.sidecar.protocol.Tick;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.kafka.KafkaNetwork;
import dev.meshkeep.worker.type.Timing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one game's worker, on a thread that wakes for the game's frames and for the mesh's replies. */
final class GameLoop {
    private static final Logger LOG = LoggerFactory.getLogger(Sidecar.class);
    private static final Duration POLL_BUDGET = Duration.ofMillis(2);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    private static final int DEFAULT_STALL_MS = 30_000;
    private static final int COMMANDS_PER_POLL = 1_024;

    /** No frames come before the worker has joined, and it may have to connect again. */
    private static final long JOINING_WAIT_MS = 100;

    private final FrameChannel channel;
    private final GameLine line;
    private final Supplier<Sidecar.Phase> phase;
    private final WakingNetwork network;
    private final GameSession session;
    private final Worker worker;
    private final Duration joinTimeout;
    private final Duration stallTimeout;
    private long lastTickNanos = System.nanoTime();
    private long lastPollNanos = System.nanoTime();
    private boolean isDraining;
    private @Nullable Leave leave;

    /** Begins to join. Throws an {@link IllegalArgumentException} if the game declares what cannot be. */
    GameLoop(Hello hello, FrameChannel channel, GameLine line, Sidecar.Mesh mesh, Supplier<Sidecar.Phase> phase) {
        this.channel = channel;
        this.line = line;
        this.phase = phase;
        joinTimeout = Timing.positive("join timeout", Duration.ofMillis(hello.getJoinTimeoutMs()));
        stallTimeout = Timing.positive(
                "stall timeout",
                Duration.ofMillis(Objects.requireNonNullElse(hello.getStallTimeoutMs(), DEFAULT_STALL_MS)));
        network = new WakingNetwork(new KafkaNetwork(mesh.config(), stallTimeout), channel::wake);
        session = new GameSession(hello, line, network.random());
        worker = session.configure(Worker.builder(network, mesh.cache()).maxBacklogBytes(mesh.maxBacklogBytes()))
                .start();
        session.attach(worker);
    }

    /** Returns the last frame, once the worker has left the mesh. */
    Closing run() throws IOException {
        try {
            join();
            LOG.info("{} has joined", worker.id());
            play();
        } catch (IOException | RuntimeException e) {
            // The sidecar's own end says nothing about the game's containers.
            String failure =
                    phase.get() == Sidecar.Phase.CLOSED ? null : "the end of its connection: " + e.getMessage();
            report(session.leave(Duration.ofSeconds(5), failure));
            throw e;
        }
        Leave last = requireNonNull(leave);
        Duration patience = Duration.ofMillis(Math.min(LONGEST_WAIT.toMillis(), Math.max(0, last.getPatienceMs())));
        return new Closing(
                ClosingCause.LEFT, worker.id() + " has left", report(session.leave(patience, last.getFailure())));
    }

    private void join() throws IOException {
        long startNanos = System.nanoTime();
        while (true) {
            if (phase.get() != Sidecar.Phase.SERVING) throw Sidecar.stopping();
            // Or a game that has died would still take its id from the one that replaces it.
            if (line.next() != null) throw Hangup.violation("a command came before Joined");
            boolean hasMore = poll();
            if (session.hasJoined()) return;
            if (System.nanoTime() - startNanos > joinTimeout.toNanos())
                throw new Hangup(
                        ClosingCause.NOT_JOINED,
                        "%s could not join the mesh: %s".formatted(worker.id(), network.describeSilence()));
            channel.await(hasMore ? 0 : JOINING_WAIT_MS);
        }
    }

    private void play() throws IOException {
        lastTickNanos = System.nanoTime();
        while (true) {
            boolean hasMore = applyCommands();
            if (leave != null) return;
            followPhase();
            if (line.isBackedUp()) channel.flush();
            if (!line.isBackedUp()) hasMore |= poll();
            checkLine();
            channel.await(hasMore || line.hasOvertaken() ? 0 : millisUntilStall());
        }
    }

    /** Says whether there may be more. */
    private boolean applyCommands() throws IOException {
        long startNanos = System.nanoTime();
        for (int i = 0; i < COMMANDS_PER_POLL; i++) {
            Command command = line.next();
            if (command == null) return false;
            if (command.getBody() instanceof Leave last) {
                leave = last;
                return false;
            }
            if (command.getBody() instanceof Tick) lastTickNanos = startNanos;
            session.apply(command);
        }
        return true;
    }

    /** Says whether the budget may have left work undone. */
    private boolean poll() throws IOException {
        checkLine();
        network.polling();
        lastPollNanos = System.nanoTime();
        session.beforePoll();
        worker.poll(POLL_BUDGET);
        boolean hasMore = System.nanoTime() - lastPollNanos >= POLL_BUDGET.toNanos();
        return session.afterPoll() || hasMore;
    }

    private void checkLine() throws IOException {
        line.check(session.footprintBytes() + network.unpolledBytes());
    }

    private void followPhase() {
        Sidecar.Phase now = phase.get();
        if (now == Sidecar.Phase.CLOSED) throw Sidecar.stopping();
        if (now == Sidecar.Phase.DRAINING && !isDraining) session.drain();
        isDraining = now == Sidecar.Phase.DRAINING;
    }

    private long millisUntilStall() {
        long nowNanos = System.nanoTime();
        long leftNanos = stallTimeout.toNanos() - Math.max(nowNanos - lastTickNanos, nowNanos - lastPollNanos);
        if (leftNanos > 0) return leftNanos / 1_000_000 + 1;
        String what = line.isBackedUp() ? "has not read its events" : "has run no frame";
        throw new Hangup(ClosingCause.STALLED, "the game %s for %d ms".formatted(what, stallTimeout.toMillis()));
    }

    private List<String> report(List<String> unsaved) {
        if (!unsaved.isEmpty()) {
            LOG.error(
                    "{} left with {} entities whose last write is unconfirmed, among them {}",
                    worker.id(),
                    unsaved.size(),
                    unsaved.subList(0, Math.min(20, unsaved.size())));
        }
        return unsaved;
    }
}
