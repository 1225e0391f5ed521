package dev.meshkeep.worker.kafka;

import dev.meshkeep.schemas.Farewells;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.Incoming;
import dev.meshkeep.worker.link.Link;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One incarnation's threads: the sender, the receiver, the heartbeats and the lifeline. None of them waits for the game. */
final class KafkaLink implements Link {
    private final Session session;
    private final Receiver receiver;
    private final Sender sender;
    private final Heartbeats heartbeats;
    private final Lifeline lifeline;
    private final List<Thread> others;

    KafkaLink(Session session, Duration stallTimeout) {
        this.session = session;
        receiver = new Receiver(session);
        sender = new Sender(session, receiver);
        heartbeats = new Heartbeats(session, receiver, stallTimeout);
        others = List.of(session.start("receiver", receiver::run), session.start("sender", sender::run));
        session.start("heartbeats", heartbeats::run);
        lifeline = new Lifeline(session);
        if (Lifeline.isWanted(session.config)) session.start("lifeline", lifeline::run);
    }

    @Override
    public void send(Batch batch) {
        sender.add(batch);
    }

    @Override
    public long unsentBytes() {
        return sender.unsentBytes();
    }

    @Override
    public void beat(Heartbeat heartbeat) {
        heartbeats.set(heartbeat);
    }

    @Override
    public void whenIncoming(Runnable wake) {
        receiver.whenQueued(wake);
    }

    @Override
    public void catchUp() {
        receiver.catchUp();
    }

    @Override
    public void polled() {
        heartbeats.polled();
    }

    @Override
    public long lastContactNanos() {
        return heartbeats.lastContactNanos();
    }

    @Override
    public String describeSilence() {
        return receiver.obstacle();
    }

    @Override
    public @Nullable Incoming receive() {
        // Taken first: an ack that is in hand when no failure is known cannot cover a request that failed.
        Incoming next = receiver.take();
        if (next instanceof Incoming.Assigned assigned && assigned.assignment() != null)
            lifeline.observe(assigned.assignment());
        String failure = session.failure();
        return failure == null ? next : new Incoming.Broken(failure);
    }

    @Override
    public void leave(Heartbeat last, Duration patience) {
        long deadlineNanos = System.nanoTime() + patience.toNanos();
        // Not a Retry, which ends on an interrupt: the last saves of an interrupted game must still go out.
        while (sender.unsentBytes() > 0 && !session.isOver() && System.nanoTime() - deadlineNanos < 0) {
            LockSupport.parkNanos(1_000_000);
        }
        heartbeats.setLast(last);
        others.forEach(Thread::interrupt);
        try {
            if (heartbeats.awaitLastSent(patience) && Farewells.isDoubtful(last)) reportIfThisThreadDies();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The thread has its own handler back once the mesh has stopped waiting. */
    private void reportIfThisThreadDies() {
        Thread game = Thread.currentThread();
        Thread.UncaughtExceptionHandler own = game.getUncaughtExceptionHandler();
        Thread.UncaughtExceptionHandler reporting = (thread, thrown) -> {
            try {
                heartbeats.failedWith(thrown);
            } catch (InterruptedException e) {
                thread.interrupt();
            }
            own.uncaughtException(thread, thrown);
        };
        game.setUncaughtExceptionHandler(reporting);
        CompletableFuture.delayedExecutor(Farewells.DOUBT.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    if (reporting.equals(game.getUncaughtExceptionHandler())) game.setUncaughtExceptionHandler(own);
                });
    }
}
