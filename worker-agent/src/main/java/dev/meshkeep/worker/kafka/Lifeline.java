package dev.meshkeep.worker.kafka;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Leader;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.transport.HttpCaller;
import dev.meshkeep.worker.link.Link;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an idle connection to the leading orchestrator. If this process crashes, the kernel closes it, and the mesh need
 * not wait out the whole timeout. Nothing else depends on it, so no failure of it breaks the link.
 */
final class Lifeline {
    private static final Logger LOG = LoggerFactory.getLogger(Session.LOGGER);
    private static final String SETTING = "meshkeep.lifeline";
    private static final HttpCaller HTTP = HttpCaller.create();
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(3);
    /** Often enough for any proxy's idle timeout. */
    private static final long PING_NANOS = 10_000_000_000L;

    /** A new one tells the orchestrator that a cut was no crash, so the first attempt comes soon. */
    private static final long FIRST_BACK_OFF_MS = 50;

    private static final int MAX_DOUBLINGS = 7;
    /** Half a minute, since a leader that has just gone is no news. */
    private static final int FAILURES_TO_WARN = 11;

    private final Session session;
    private final BlockingQueue<Boolean> wakeUp = new LinkedBlockingQueue<>(1);
    private volatile @Nullable Leader leader;
    private volatile boolean admitted;

    Lifeline(Session session) {
        this.session = session;
    }

    static boolean isWanted(MeshConfig config) {
        String value = config.settings().getOrDefault(SETTING, "on").strip();
        if (!value.matches("on|off"))
            throw new IllegalArgumentException("%s is '%s', and must be on or off".formatted(SETTING, value));
        return value.equals("on");
    }

    /** The game's thread passes on every assignment. */
    void observe(Assignment assignment) {
        if (assignment.getBody() instanceof Leader next) {
            leader = next;
            wakeUp.offer(true);
        } else if (assignment.getBody() instanceof Member member && member.getIncarnation() == session.incarnation) {
            admitted = member.getState() == MemberState.ACTIVE;
            wakeUp.offer(true);
        }
    }

    void run() throws InterruptedException {
        while (!session.isOver()) {
            Leader target = leader;
            if (admitted && target != null && !target.getLifelineUrl().isEmpty()) keepUpTo(target);
            else pause(Link.HEARTBEAT_EVERY.toMillis());
        }
    }

    private void keepUpTo(Leader target) throws InterruptedException {
        for (int failures = 0; isWantedTo(target); pause(FIRST_BACK_OFF_MS << Math.min(failures, MAX_DOUBLINGS))) {
            long beganNanos = System.nanoTime();
            String trouble = "it is closed at once";
            try {
                hold(target);
                if (System.nanoTime() - beganNanos > CONNECT_LIMIT.toNanos()) failures = -1;
            } catch (RuntimeException e) {
                trouble = String.valueOf(e.getMessage());
            }
            if (++failures == FAILURES_TO_WARN) {
                LOG.warn(
                        "There is no lifeline to {} ({}), so a crash of this worker is noticed only after the timeout; check the service's advertised-url, or set {}=off",
                        target.getLifelineUrl(),
                        trouble,
                        SETTING);
            }
        }
    }

    private boolean isWantedTo(Leader target) {
        return admitted && target.equals(leader) && !session.isOver();
    }

    /** Returns when the connection has ended, or is no longer the right one. */
    private void hold(Leader target) throws InterruptedException {
        URI url = URI.create(target.getLifelineUrl() + Topics.hex(session.incarnation));
        AtomicBoolean ended = new AtomicBoolean();
        WebSocket socket = HTTP.openSocket(url, target.getLifelineKey(), CONNECT_LIMIT, () -> {
            ended.set(true);
            wakeUp.offer(true);
        });
        try {
            long pingedNanos = System.nanoTime();
            while (!ended.get() && !socket.isOutputClosed() && isWantedTo(target)) {
                pause(Link.HEARTBEAT_EVERY.toMillis());
                if (System.nanoTime() - pingedNanos < PING_NANOS) continue;
                pingedNanos = System.nanoTime();
                var unused = socket.sendPing(ByteBuffer.allocate(0));
            }
        } finally {
            var unused = socket.sendClose(WebSocket.NORMAL_CLOSURE, "")
                    .orTimeout(CONNECT_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((sent, failure) -> socket.abort());
        }
    }

    private void pause(long ms) throws InterruptedException {
        wakeUp.poll(ms, TimeUnit.MILLISECONDS);
    }
}
