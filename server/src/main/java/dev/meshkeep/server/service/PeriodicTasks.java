package dev.meshkeep.server.service;

import dev.meshkeep.server.errors.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that is repeated in the background, and tried again whenever it fails. */
final class PeriodicTasks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTasks.class);

    interface Chore {
        void run() throws IOException;
    }

    private final List<ScheduledExecutorService> timers = new ArrayList<>();

    /** Each chore has a thread, so that a long one holds up no other. A failure is logged once until it changes. */
    void every(Duration period, String what, Chore chore) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, "meshkeep-chore");
            thread.setDaemon(true);
            return thread;
        });
        timers.add(timer);
        AtomicReference<String> problem = new AtomicReference<>("");
        Runnable attempt = () -> {
            try {
                chore.run();
                problem.set("");
            } catch (IOException | RuntimeException e) {
                String now = Failures.describe(e);
                if (!timer.isShutdown() && !now.equals(problem.getAndSet(now))) LOG.warn("Cannot {}: {}", what, now);
            }
        };
        var unused = timer.scheduleWithFixedDelay(attempt, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timers.forEach(ScheduledExecutorService::shutdownNow);
        try {
            for (ScheduledExecutorService timer : timers) {
                boolean unused = timer.awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
