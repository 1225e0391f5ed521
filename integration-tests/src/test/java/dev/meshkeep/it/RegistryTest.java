package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.RegistryUnavailableException;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.schemas.wire.Wire;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest {
    private static final Request SAVE = Request.newBuilder()
            .setSender(7)
            .setSequence(1)
            .setBody(Edit.newBuilder()
                    .setEntity(Entity.newBuilder()
                            .setLocation(Location.newBuilder().build())
                            .setMotion(Motion.newBuilder().build())
                            .build())
                    .build())
            .build();

    private final RegistryProxy proxy = new RegistryProxy();
    private final Map<String, String> login = Map.of(
            SchemaRegistry.URL,
            proxy.url(),
            SchemaRegistry.USER,
            RegistryProxy.USER,
            SchemaRegistry.PASSWORD,
            RegistryProxy.PASSWORD);
    private final MeshConfig config = newMesh();

    RegistryTest() throws IOException {}

    private MeshConfig newMesh() {
        Map<String, String> settings = new HashMap<>(login);
        settings.putAll(Infrastructure.kafka());
        return MeshConfig.of(settings).with(MeshConfig.NAME, "m" + UUID.randomUUID());
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void itReadsItsOwnValuesThoseOfALaterSchemaAndThoseFromBeforeTheRegistry() throws Exception {
        Provisioning.ensure(config, TopicOptions.withPartitions(1));
        Framing<Request> framing = Wire.of(config).checkpoints();
        assertThat(framing.encode(SAVE)[0]).isZero();
        assertThat(framing.decode(framing.encode(SAVE))).isEqualTo(SAVE);
        assertThat(framing.decode(underALaterSchema(config))).isEqualTo(SAVE);
        assertThat(framing.decode(Wire.singleObject().checkpoints().encode(SAVE)))
                .isEqualTo(SAVE);
    }

    @Test
    void anUnknownSchemaAndThatOfAnotherTopicAreUndecodable() {
        Wire wire = Wire.of(config);
        assertThatThrownBy(() -> wire.checkpoints().decode(underAnUnknownSchema()))
                .isInstanceOf(UndecodableException.class);
        assertThatThrownBy(() -> wire.replies().decode(wire.checkpoints().encode(SAVE)))
                .isInstanceOf(UndecodableException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {RegistryProxy.HANG_UP, 200, 403, 404, 503})
    void aRegistryThatIsAwayCondemnsNoValueAndStopsNoneOfOurOwn(int failure) throws Exception {
        Provisioning.ensure(config, TopicOptions.withPartitions(1));
        Framing<Request> framing = Wire.of(config).checkpoints();
        byte[] foreign = underALaterSchema(config);

        proxy.failWith(failure);
        assertThatThrownBy(() -> framing.decode(foreign)).isInstanceOf(RegistryUnavailableException.class);
        assertThat(framing.decode(framing.encode(SAVE))).isEqualTo(SAVE);

        proxy.heal();
        assertThat(framing.decode(foreign)).isEqualTo(SAVE);
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() {
        assertThatThrownBy(() -> Wire.of(config.with(SchemaRegistry.PASSWORD, "hunter2")))
                .hasMessageContainingAll("401", SchemaRegistry.PASSWORD)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void withoutAutoRegistrationSomeoneElseMustRegister() {
        MeshConfig reading = config.with(SchemaRegistry.AUTO_REGISTER, "false");
        assertThatThrownBy(() -> Wire.of(reading))
                .hasMessageContaining(config.topics().checkpoints() + "-value");
        byte[] registered = Wire.of(config).checkpoints().encode(SAVE);
        assertThat(Wire.of(reading).checkpoints().encode(SAVE)).isEqualTo(registered);
    }

    @Test
    void doctorNamesMissingSchemasAndARefusedLoginAndShowsNoPassword(@TempDir Path folder) throws IOException {
        Map<String, String> settings = new HashMap<>(login);
        Infrastructure.kafka().forEach((key, value) -> settings.put("kafka." + key, value));
        settings.put("name", config.topics().mesh());
        settings.put(SchemaRegistry.AUTO_REGISTER, "false");
        settings.put("database", Infrastructure.database().replaceFirst("password=.*", "password=hunter2"));
        String file = "--config=" + GuardedBroker.write(folder.resolve("settings"), settings);

        Cli before = Cli.run("doctor", file);
        assertThat(before.exit()).isOne();
        assertThat(before.out())
                .contains("it lacks " + config.topics().assignments() + "-value", "password authentication failed")
                .doesNotContain("hunter2", RegistryProxy.PASSWORD);

        Wire.of(config);
        Cli after = Cli.run("doctor", file, "--database=" + Infrastructure.database());
        assertThat(after.out()).contains("it has every schema");
        assertThat(after.exit()).isZero();
    }

    @Test
    void theServiceWaitsForTheRegistryAndQuarantinesOnlyWhatIsBad() throws Exception {
        try (RealMesh mesh = Infrastructure.mesh().with("partitions", "1")) {
            login.forEach(mesh::with);
            MeshConfig client = mesh.start().config();
            Wire wire = Wire.of(client);
            String checkpoints = client.topics().checkpoints();
            byte[] foreign = underALaterSchema(client);

            proxy.failWith(503);
            try (Producer<byte[], byte[]> producer = client.producer(Map.of())) {
                producer.send(new ProducerRecord<>(checkpoints, "first".getBytes(UTF_8), foreign))
                        .get();
                producer.send(new ProducerRecord<>(checkpoints, "bad".getBytes(UTF_8), underAnUnknownSchema()))
                        .get();
                producer.send(new ProducerRecord<>(
                                checkpoints,
                                "last".getBytes(UTF_8),
                                wire.checkpoints().encode(SAVE)))
                        .get();
            }
            await().atMost(Duration.ofSeconds(60)).until(() -> proxy.failures() >= 2);
            proxy.heal();

            assertThat(read(client, client.topics().entities(), 2, (key, value) -> key))
                    .containsExactly("first", "last");
            assertThat(read(
                            client,
                            client.topics().quarantine(),
                            1,
                            (key, value) -> wire.quarantine().decode(value).getCause()))
                    .singleElement()
                    .asString()
                    .contains("no schema with the id");
        }
    }

    private static <T> List<T> read(MeshConfig client, String topic, int count, BiFunction<String, byte[], T> reading) {
        List<T> found = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer = client.consumer(Map.of("auto.offset.reset", "earliest"))) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            await().pollInSameThread().atMost(Duration.ofSeconds(60)).until(() -> {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(entry -> found.add(reading.apply(
                                entry.key() == null ? "" : new String(entry.key(), UTF_8), entry.value())));
                return found.size() >= count;
            });
        }
        return found;
    }

    private static byte[] underAnUnknownSchema() {
        return ByteBuffer.allocate(8).put((byte) 0).putInt(99_999_999).array();
    }

    /** The save, from a build whose schema has one more field: a boolean at the end. */
    private static byte[] underALaterSchema(MeshConfig config) throws Exception {
        ObjectNode later =
                (ObjectNode) Json.MAPPER.readTree(Request.getClassSchema().toString());
        ((ArrayNode) later.get("fields"))
                .addObject()
                .put("name", "urgent")
                .put("type", "boolean")
                .put("default", false);
        URI versions = URI.create("%s/subjects/%s-value/versions"
                .formatted(Infrastructure.registry(), config.topics().checkpoints()));
        HttpRequest register = HttpRequest.newBuilder(versions)
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.MAPPER.writeValueAsString(Map.of("schema", later.toString()))))
                .build();
        String answer = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(register, HttpResponse.BodyHandlers.ofString())
                .body();
        byte[] ours = Wire.of(config).checkpoints().encode(SAVE);
        return ByteBuffer.allocate(ours.length + 1)
                .put(ours)
                .put((byte) 1)
                .putInt(1, Json.MAPPER.readTree(answer).get("id").asInt())
                .array();
    }
}
