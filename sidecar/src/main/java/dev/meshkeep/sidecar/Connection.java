package dev.meshkeep.sidecar;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.sidecar.protocol.Closing;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.wire.Hangup;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One connection, from its preamble to its last frame. Whatever goes wrong in it ends only this one. */
final class Connection implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Sidecar.class);
    private static final long LAST_WORDS_NANOS = 2_000_000_000L;

    private final FrameChannel channel;
    private final Sidecar.Mesh mesh;
    private final @Nullable String token;
    private final Supplier<Sidecar.Phase> phase;
    private String name = "a game";

    Connection(SocketChannel socket, Sidecar.Mesh mesh, @Nullable String token, Supplier<Sidecar.Phase> phase)
            throws IOException {
        this.channel = new FrameChannel(socket);
        this.mesh = mesh;
        this.token = token;
        this.phase = phase;
    }

    void wake() {
        channel.wake();
    }

    /** Turns the game away, without waiting for it. */
    void refuse(Hangup why) throws IOException {
        LOG.warn("A game is turned away: {}", why.getMessage());
        try (channel) {
            channel.send(why.toEvent());
            channel.await(0);
            channel.discardInput();
        }
    }

    @Override
    public void run() {
        try (channel) {
            Closing closing = serve();
            if (closing.getCause() == ClosingCause.LEFT) LOG.info("{}", closing.getWhy());
            else LOG.warn("The connection of {} is closed: {}", name, closing.getWhy());
            sayLast(closing);
        } catch (IOException e) {
            // One that never said hello may be a probe, or a second sidecar that looks whether this one lives.
            LOG.atLevel(name.equals("a game") ? Level.DEBUG : Level.WARN)
                    .log("The connection of {} is lost: {}", name, e.getMessage());
        }
    }

    private Closing serve() throws IOException {
        try {
            Hello hello = new Handshake(channel).run(token);
            try (MemoryBudget.Share memory = mesh.memory().open(channel::wake)) {
                return start(hello, new GameLine(channel, memory)).run();
            }
        } catch (Hangup hangup) {
            return hangup.toEvent();
        } catch (RuntimeException e) {
            LOG.error("The sidecar failed while it served {}", name, e);
            return new Hangup(ClosingCause.UNAVAILABLE, "the sidecar failed: " + e).toEvent();
        }
    }

    private GameLoop start(Hello hello, GameLine line) {
        try {
            name = Limits.checkKey("worker id", hello.getWorker());
            Thread.currentThread().setName("meshkeep-game-" + name);
            return new GameLoop(hello, channel, line, mesh, phase);
        } catch (IllegalArgumentException e) {
            throw new Hangup(ClosingCause.INVALID, String.valueOf(e.getMessage()));
        }
    }

    /** Waits a moment for the game to close first, so that it surely gets the frame. */
    private void sayLast(Closing closing) {
        long deadlineNanos = System.nanoTime() + LAST_WORDS_NANOS;
        try {
            channel.send(closing);
            for (long leftNanos; (leftNanos = deadlineNanos - System.nanoTime()) > 0; ) {
                channel.flush();
                if (channel.unsentBytes() == 0) channel.endOutput();
                channel.await(leftNanos / 1_000_000 + 1);
                channel.discardInput();
            }
        } catch (IOException closed) {
            LOG.debug("{} has closed its connection", name);
        }
    }
}
