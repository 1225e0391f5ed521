package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.micrometer.WorkerMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MonitoringTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final EntityType<Piece> PLAYER = Piece.declare(EntityType.byKey("player", () -> Piece.carrying(0)));
    private static final Path MONITORING = Path.of("../ops/deploy/monitoring");
    private static final String NAME = "\\b(meshkeep|jvm|process)_\\w+";

    @RegisterExtension
    final RealMesh mesh = Infrastructure.mesh().with("database", Infrastructure::database);

    @Test
    void theDashboardTheAlertsAndTheGuideNameOnlyMetricsThatAreExported() throws IOException {
        PrometheusMeterRegistry game = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try (Worker worker =
                Worker.builder(mesh.config()).id("w1").types(PLAYER).join(PATIENCE)) {
            WorkerMetrics.of(worker).bindTo(game);
            WorkerMetrics.ofCache(worker).bindTo(game);
            worker.claim(PLAYER, "one", () -> Piece.carrying(1));
            worker.cache().tryGet("absent");

            await().pollInSameThread().atMost(PATIENCE).untilAsserted(() -> {
                worker.poll(Duration.ofMillis(10));
                assertThat(game.scrape())
                        .contains(
                                "meshkeep_agent_member{worker=\"w1\"} 1",
                                "meshkeep_agent_entities{worker=\"w1\"} 1",
                                "meshkeep_agent_cache_misses_total{worker=\"w1\"} 1");
                assertThat(scrape())
                        .contains(
                                "meshkeep_ready 1",
                                "meshkeep_store_entities 1",
                                "meshkeep_cache_misses_total 1",
                                "meshkeep_worker_entities{worker=\"w1\"} 1",
                                "meshkeep_messages_dead 0",
                                "meshkeep_postgres_lag_seconds");
            });

            Set<String> exported = namesIn(scrape());
            for (String file : Set.of("alerts.yaml", "grafana.json")) {
                assertThat(namesIn(Files.readString(MONITORING.resolve(file))))
                        .as(file)
                        .hasSizeGreaterThan(9)
                        .isSubsetOf(exported);
            }
            exported.addAll(namesIn(game.scrape()));
            assertThat(namesIn(Files.readString(Path.of("../docs/monitoring.md"))))
                    .isSubsetOf(exported);
        }
    }

    private String scrape() throws IOException {
        try (InputStream text = new ServiceClient(mesh.url(), mesh.adminToken()).open("GET", "/metrics", null)) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private static Set<String> namesIn(String text) {
        return Pattern.compile(NAME)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
