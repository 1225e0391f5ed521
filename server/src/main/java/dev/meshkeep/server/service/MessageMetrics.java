package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.event.MessageCounts;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The whole mesh's backlog of messages. The store is asked ahead, since a scrape must not wait for it. */
final class MessageMetrics {
    private static final Duration COUNT_EVERY = Duration.ofSeconds(5);

    private record Reading(MessageCounts counts, long atNanos) {}

    private volatile @Nullable Reading last;

    private MessageMetrics() {}

    static void start(Requester requester, Parts parts) {
        MessageMetrics metrics = new MessageMetrics();
        parts.own(new PeriodicTasks())
                .every(
                        COUNT_EVERY,
                        "count the messages",
                        () -> metrics.last = new Reading(
                                Procedures.run(Messages.counts(requester.partitions()), requester), System.nanoTime()));
        parts.metrics()
                .of(metrics::counts)
                .gauge("messages.waiting", "Messages in mailboxes", counts -> (double) counts.getWaiting())
                .gauge("messages.scheduled", "Timers that are not due", counts -> (double) counts.getScheduled())
                .gauge("messages.returning", "Messages on their way back", counts -> (double) counts.getReturning())
                .gauge("messages.dead", "Dead letters", counts -> (double) counts.getDead());
    }

    private MessageCounts counts() {
        Reading reading = last;
        if (reading == null || System.nanoTime() - reading.atNanos() > 3 * COUNT_EVERY.toNanos())
            throw new UnavailableException("the store has not counted its messages");
        return reading.counts();
    }
}
