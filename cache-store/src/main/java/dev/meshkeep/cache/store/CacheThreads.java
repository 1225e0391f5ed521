package dev.meshkeep.cache.store;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the cache's threads, which never keep a process alive. */
public final class CacheThreads implements ThreadFactory {
    private final String job;
    private final AtomicInteger made = new AtomicInteger();

    public CacheThreads(String job) {
        this.job = job;
    }

    /** A scheduler that lets go of a task, and of the bytes it holds, as soon as the task is cancelled. */
    public static ScheduledThreadPoolExecutor scheduler(String job, int threads) {
        var scheduler = new ScheduledThreadPoolExecutor(threads, new CacheThreads(job));
        scheduler.setRemoveOnCancelPolicy(true);
        return scheduler;
    }

    /** Interrupts an executor's work and gives it a moment to end. */
    public static void stop(ExecutorService executor) {
        executor.shutdownNow();
        try {
            executor.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "meshkeep-cache-" + job + "-" + made.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    }
}
