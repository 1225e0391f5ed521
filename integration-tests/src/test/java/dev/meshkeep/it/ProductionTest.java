package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a studio does on its first afternoon, with every process real. */
class ProductionTest {
    private static final Workload WORKLOAD = new Workload(6, 300, 0.5, 5, 5);

    private final String token = Secrets.generate();
    private final Map<String, String> settings = new HashMap<>();

    @TempDir
    private Path folder;

    @Test
    void theMainJobRunsAsSeparateRolesOverTlsWithOnlyTheAclsThatDoctorPrints() throws Exception {
        Certificate certificate = Certificate.in(folder);
        try (GuardedBroker kafka = new GuardedBroker(folder, certificate);
                Rig rig = new Rig()) {
            kafka.clientOf(GuardedBroker.SERVICE).forEach((key, value) -> settings.put("kafka." + key, value));
            settings.putAll(Map.of(
                    "token", token,
                    "world", WORKLOAD.writeWorld(rig),
                    "database", Infrastructure.database(),
                    "tls.keystore", certificate.file().toString(),
                    "tls.password", certificate.password()));
            String advice = followTheDoctor(kafka);
            StringBuilder shown = new StringBuilder();

            List<ServiceProcess> services = List.of(
                    start(rig, certificate, "store1", "streams"),
                    start(rig, certificate, "store2", "streams"),
                    start(rig, certificate, "control", "orchestrator,postgres"));
            services.forEach(ServiceProcess::awaitReady);
            Map<String, String> worker = kafka.clientOf(GuardedBroker.WORKER);
            DrillWorkers crew = new DrillWorkers(
                            rig, GuardedBroker.write(folder.resolve("worker.properties"), worker), WORKLOAD)
                    .muster(2);
            crew.play();
            rig.await(
                    "saves, trades and handovers",
                    () -> crew.running().stream()
                            .allMatch(hand -> hand.account().changes().stream()
                                            .filter(change -> change.isAcknowledged())
                                            .count()
                                    > 50));
            String config = "--config=" + folder.resolve("meshkeep.properties");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Cli.run("doctor", config).out(), text -> text.contains("versions a second"));
            assertThat(crew.killAndRecover(crew.busiest()).lastArrivalMs()).isPresent();

            HttpClient https = certificate.trustingClient();
            StoreClient throughControl = StoreClient.of(services.get(2).url(), token, https);
            assertSound(crew.check(throughControl));
            for (ServiceProcess service : services) {
                assertThat(StoreClient.of(service.url(), token, https).count()).isEqualTo(throughControl.count());
                shown.append(get(https, service.url().resolve("/metrics")));
            }
            assertThat(shown).as("each store's share").containsPattern("(?s)(meshkeep_store_partitions 1.*){2}");
            shown.append(get(https, services.get(2).url().resolve("/api/state")));
            shown.append(get(https, services.get(2).url().resolve("/api/tools/status")));

            services.get(0).process().stop();
            assertSound(crew.check(throughControl));

            assertThatThrownBy(() -> get(
                            HttpClient.newHttpClient(),
                            URI.create(services.get(1).url().toString().replace("https", "http"))))
                    .isInstanceOf(IOException.class);
            assertMayNotForgeVersions(MeshConfig.of(worker));
            try (Stream<Path> files = Files.list(rig.folder())) {
                for (Path log :
                        files.filter(file -> file.toString().endsWith(".log")).toList())
                    shown.append(Files.readString(log));
            }
            List<String> secrets = new ArrayList<>(kafka.passwords());
            secrets.addAll(List.of(
                    token, certificate.password(), settings.get("database").replaceFirst(".*password=", "")));
            assertThat(shown).doesNotContainIgnoringCase("not authorized", "authorization failed");
            assertThat(advice + shown).doesNotContain(secrets);
        }
    }

    /** Returns what was printed. */
    private String followTheDoctor(GuardedBroker kafka) throws Exception {
        String config = "--config=" + GuardedBroker.write(folder.resolve("meshkeep.properties"), settings);
        Cli refused = Cli.run("start", config, "--port=0", "--data=" + folder.resolve("early"));
        assertThat(refused.err()).contains("meshkeep doctor").hasLineCount(1);

        Cli before = Cli.run(
                "doctor",
                config,
                "--json",
                "--service-principal=User:" + GuardedBroker.SERVICE,
                "--worker-principal=User:" + GuardedBroker.WORKER);
        assertThat(before.exit()).isOne();
        for (JsonNode command : Json.MAPPER.readTree(before.out()).get("commands")) kafka.administer(command.asText());

        Cli after =
                await().atMost(Duration.ofMinutes(1)).until(() -> Cli.run("doctor", config), run -> run.exit() == 0);
        assertThat(after.out()).contains("as they should be", "PostgreSQL").doesNotContain("administrator");
        return refused.err() + before.out() + after.out();
    }

    private ServiceProcess start(Rig rig, Certificate certificate, String name, String roles) {
        List<String> options = new ArrayList<>(Rig.SMALL_JVM);
        options.addAll(certificate.trustingOptions());
        settings.put("roles", roles);
        return rig.service(name, settings, options);
    }

    private String get(HttpClient client, URI url) throws IOException, InterruptedException {
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(url)
                        .header("Authorization", "Bearer " + token)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as("the status of %s", url).isEqualTo(200);
        return response.body();
    }

    private static void assertSound(Findings findings) {
        assertThat(findings.examples()).isEmpty();
    }

    private static void assertMayNotForgeVersions(MeshConfig worker) {
        try (Producer<byte[], byte[]> producer = worker.producer(Map.of())) {
            var version = new ProducerRecord<>(worker.topics().entities(), new byte[1], new byte[1]);
            assertThatThrownBy(() -> KafkaFutures.await(producer.send(version)))
                    .isInstanceOf(TopicAuthorizationException.class);
        }
    }
}
