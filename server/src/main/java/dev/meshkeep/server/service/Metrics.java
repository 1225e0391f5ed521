package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * {@code GET /metrics}, for Prometheus. The parts keep their own figures, and each scrape reads them afresh: so a part
 * is asked once, a worker that has left takes its series with it, and a start pays nothing for metrics.
 */
final class Metrics implements Routes {
    private static final String PREFIX = "meshkeep.";

    private final List<Consumer<MeterRegistry>> sources = new ArrayList<>();

    /** Adds meters at each scrape. A source that throws {@link UnavailableException} is left out of that one. */
    void add(Consumer<MeterRegistry> source) {
        sources.add(source);
    }

    /** Publishes figures from one reading of a part. */
    <T> Figures<T> of(Supplier<T> reading) {
        return ofEach(() -> List.of(reading.get()), subject -> Tags.empty());
    }

    /** Publishes the same figures for each of several things, which their tags tell apart. */
    <T> Figures<T> ofEach(Supplier<? extends Iterable<T>> readings, Function<T, Tags> tags) {
        Figures<T> figures = new Figures<>(tags);
        add(registry ->
                readings.get().forEach(subject -> figures.meters.forEach(meter -> meter.accept(registry, subject))));
        return figures;
    }

    @Override
    public void addTo(Router router) {
        router.get(
                "/metrics",
                Role.READ,
                request -> request.contentType("text/plain; version=0.0.4; charset=utf-8")
                        .result(scrape()));
    }

    private String scrape() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            new JvmMemoryMetrics().bindTo(registry);
            new ProcessorMetrics().bindTo(registry);
            new UptimeMetrics().bindTo(registry);
            for (Consumer<MeterRegistry> source : sources) {
                try {
                    source.accept(registry);
                } catch (UnavailableException notNow) {
                    // No series is better than a stale one.
                }
            }
            return registry.scrape();
        } finally {
            registry.close();
        }
    }

    /** The figures of one kind of thing. */
    static final class Figures<T> {
        private final Function<T, Tags> tags;
        private final List<BiConsumer<MeterRegistry, T>> meters = new ArrayList<>();

        private Figures(Function<T, Tags> tags) {
            this.tags = tags;
        }

        Figures<T> gauge(String name, String description, ToDoubleFunction<T> figure) {
            meters.add((registry, subject) -> Gauge.builder(PREFIX + name, () -> figure.applyAsDouble(subject))
                    .description(description)
                    .tags(tags.apply(subject))
                    .register(registry));
            return this;
        }

        Figures<T> counter(String name, String description, ToDoubleFunction<T> total) {
            meters.add((registry, subject) -> Counter.builder(PREFIX + name)
                    .description(description)
                    .tags(tags.apply(subject))
                    .register(registry)
                    .increment(total.applyAsDouble(subject)));
            return this;
        }
    }
}
