package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheThreads;
import dev.meshkeep.cache.store.HostCounters;
import dev.meshkeep.cache.store.HostCounters.Counter;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.thread.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A fixed number of threads for requests that block. A request waits for one briefly, holding no thread and none of its
 * body, and has a deadline once it runs.
 */
final class Slots {
    /** Blocks as it needs to, and returns the last step of its answer, which does not. */
    interface Work {
        Runnable run() throws IOException, Refusal;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Slots.class);
    private static final int MAX_WAITING = 512;

    private final ThreadPoolExecutor threads;
    private final ServingLimits limits;
    private final HostCounters counters;

    Slots(String job, ServingLimits limits, HostCounters counters) {
        this.limits = limits;
        this.counters = counters;
        this.threads = new ThreadPoolExecutor(
                limits.slots(),
                limits.slots(),
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING),
                new CacheThreads(job));
    }

    void submit(Exchange exchange, Work work) {
        Waiting waiting = new Waiting(exchange, work);
        try {
            threads.execute(waiting);
        } catch (RejectedExecutionException full) {
            waiting.patience.cancel();
            turnAway(exchange);
        }
    }

    void stop() {
        CacheThreads.stop(threads);
    }

    private void turnAway(Exchange exchange) {
        counters.add(Counter.REFUSED, 1);
        exchange.response().getHeaders().put(HttpHeader.RETRY_AFTER, "1");
        exchange.refuse(new Refusal(HttpStatus.SERVICE_UNAVAILABLE_503, "the cache is busy"), limits.timeout());
    }

    private Runnable attempt(Exchange exchange, Work work) {
        try {
            return work.run();
        } catch (Refusal refusal) {
            return () -> exchange.refuse(refusal, limits.timeout());
        } catch (BadObjectException e) {
            return () -> exchange.refuse(Refusal.of(e), limits.timeout());
        } catch (IOException | RuntimeException e) {
            counters.add(Counter.ERRORS, 1);
            LOG.warn(
                    "{} {} failed: {}",
                    exchange.request().getMethod(),
                    exchange.request().getHttpURI().getPath(),
                    e.toString());
            Refusal refusal = new Refusal(
                    HttpStatus.SERVICE_UNAVAILABLE_503,
                    "the cache could not finish this; the service's log has the cause");
            return () -> exchange.refuse(refusal, limits.timeout());
        }
    }

    private final class Waiting implements Runnable {
        private final Exchange exchange;
        private final Work work;
        private final Scheduler.Task patience;

        Waiting(Exchange exchange, Work work) {
            this.exchange = exchange;
            this.work = work;
            this.patience = exchange.request().getComponents().getScheduler().schedule(this::giveUp, limits.maxWait());
        }

        private void giveUp() {
            if (threads.remove(this)) {
                turnAway(exchange);
            }
        }

        @Override
        public void run() {
            patience.cancel();
            Scheduler.Task deadline = exchange.cutOffAfter(limits.timeout());
            Runnable answer = attempt(exchange, work);
            // Before the answer, after which the connection belongs to the client's next request.
            deadline.cancel();
            answer.run();
        }
    }
}
