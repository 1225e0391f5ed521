package dev.meshkeep.worker.micrometer;

import dev.meshkeep.cache.CacheStats;
import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerStats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * A worker's meters, named {@code meshkeep.agent.*} and tagged with its id. Reading them never touches the game's thread.
 *
 * <pre>{@code
 * WorkerMetrics.of(worker).bindTo(registry);
 * WorkerMetrics.ofCache(worker).bindTo(registry);
 * }</pre>
 */
public final class WorkerMetrics {
    private static final String PREFIX = "meshkeep.agent.";

    private WorkerMetrics() {}

    /** The figures of {@link Worker#stats}. */
    public static MeterBinder of(Worker worker) {
        return registry -> new Meters<>(registry, worker.id(), worker, Worker::stats)
                .flag(
                        "member",
                        "Whether it is admitted to the mesh",
                        stats -> stats.health().isMember())
                .flag(
                        "cut.off",
                        "Whether its heartbeats fail to land",
                        stats -> stats.health().isCutOff())
                .flag(
                        "backlog.full",
                        "Whether calls that write are refused",
                        stats -> !stats.health().hasRoom())
                .gauge(
                        "backlog.bytes",
                        "What waits to be sent",
                        stats -> stats.health().backlogBytes())
                .time(
                        "oldest.unsaved",
                        "The age of the oldest change that a crash could lose",
                        stats -> stats.health().oldestUnsaved())
                .time(
                        "verdict.lag",
                        "How long its oldest request has waited",
                        stats -> stats.health().verdictLag())
                .time("last.restore", "How long its latest container took to become ready", WorkerStats::lastRestore)
                .gauge("entities", "Entities that it holds", WorkerStats::entities)
                .gauge("containers", "Containers that it simulates", WorkerStats::containers)
                .counter("saves", "Versions sent", WorkerStats::saves)
                .counter("save.failures", "Entities that could not be captured", WorkerStats::saveFailures)
                .counter("restored", "Entities restored", WorkerStats::restored)
                .counter("restore.failures", "Records that this build could not read", WorkerStats::restoreFailures)
                .counter("handed.in", "Entities that came by handover", WorkerStats::handedIn)
                .counter("handed.out", "Entities that left by handover", WorkerStats::handedOut)
                .counter("split.groups", "Handovers of a group that had members elsewhere", WorkerStats::splitGroups)
                .counter("callback.errors", "Times that a callback of the game threw", WorkerStats::callbackErrors)
                .counter("deaths", "Times that it was declared dead or lost its link", WorkerStats::deaths);
    }

    /** The figures of the worker's cache client. This opens the client, so call it on the game's thread. */
    public static MeterBinder ofCache(Worker worker) {
        SharedCache cache = worker.cache().shared();
        return registry -> new Meters<>(registry, worker.id(), cache, SharedCache::stats)
                .counter("cache.hits", "Calls that were answered with stored bytes", CacheStats::hits)
                .counter("cache.misses", "Calls that were not", CacheStats::misses)
                .counter("cache.errors", "Requests that failed", CacheStats::errors)
                .counter("cache.computed", "Objects that this worker computed", CacheStats::computed);
    }

    /** Micrometer holds the source weakly, so no function may capture it, or a closed worker would never be freed. */
    private static final class Meters<T, S> {
        private final MeterRegistry registry;
        private final Tags tags;
        private final T source;
        private final Function<T, S> reading;

        Meters(MeterRegistry registry, String workerId, T source, Function<T, S> reading) {
            this.registry = registry;
            this.tags = Tags.of("worker", workerId);
            this.source = source;
            this.reading = reading;
        }

        Meters<T, S> gauge(String name, String description, ToDoubleFunction<S> figure) {
            Gauge.builder(PREFIX + name, source, read(reading, figure))
                    .description(description)
                    .tags(tags)
                    .register(registry);
            return this;
        }

        Meters<T, S> flag(String name, String description, Predicate<S> holds) {
            return gauge(name, description, stats -> holds.test(stats) ? 1 : 0);
        }

        Meters<T, S> time(String name, String description, Function<S, Duration> time) {
            ToDoubleFunction<T> nanos = read(reading, stats -> time.apply(stats).toNanos());
            TimeGauge.builder(PREFIX + name, source, TimeUnit.NANOSECONDS, nanos)
                    .description(description)
                    .tags(tags)
                    .register(registry);
            return this;
        }

        Meters<T, S> counter(String name, String description, ToDoubleFunction<S> total) {
            FunctionCounter.builder(PREFIX + name, source, read(reading, total))
                    .description(description)
                    .tags(tags)
                    .register(registry);
            return this;
        }

        private static <T, S> ToDoubleFunction<T> read(Function<T, S> reading, ToDoubleFunction<S> figure) {
            return source -> figure.applyAsDouble(reading.apply(source));
        }
    }
}
