package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.EventModel;
import dev.meshkeep.schemas.wire.PublishedSchemas;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes one topic as a later release would. Its schema has the fields {@code vital} and {@code note} in front of all
 * others, the bodies {@code Vital} and {@code Note} likewise, and {@code rank} in an entity. The notes are ignorable.
 */
final class LaterRelease {
    private final MeshConfig config;
    private final String topic;
    private final Schema schema;
    private final byte[] header;

    LaterRelease(MeshConfig config, String topic, Schema today) throws Exception {
        this.config = config;
        this.topic = topic;
        JsonNode json = Json.MAPPER.readTree(today.toString());
        evolve(json, today.getName());
        schema = new Schema.Parser().parse(json.toString());
        header = config.settings().containsKey(SchemaRegistry.URL)
                ? ByteBuffer.allocate(5).put((byte) 0).putInt(register()).array()
                : ByteBuffer.allocate(10)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .put(new byte[] {(byte) 0xC3, 1})
                        .putLong(SchemaNormalization.parsingFingerprint64(schema))
                        .array();
    }

    /** What its first instance does as it starts. */
    LaterRelease published() {
        PublishedSchemas.publish(config, List.of(schema));
        return this;
    }

    /** An event of today in the later schema, with every addition at its default. */
    GenericRecord from(SpecificRecord event) throws IOException {
        var bytes = new ByteArrayOutputStream();
        new SpecificDatumWriter<>(event.getSchema(), EventModel.INSTANCE)
                .write(event, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return new GenericDatumReader<GenericRecord>(
                        event.getSchema(), schema, new GenericData().setFastReaderEnabled(false))
                .read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));
    }

    GenericRecord with(SpecificRecord event, String field, Object value) throws IOException {
        GenericRecord later = from(event);
        later.put(field, value);
        return later;
    }

    GenericRecord withBody(SpecificRecord event, String body) throws IOException {
        Schema branch = schema.getField("body").schema().getTypes().stream()
                .filter(one -> one.getName().equals(body))
                .findAny()
                .orElseThrow();
        return with(event, "body", new GenericRecordBuilder(branch).build());
    }

    byte[] encode(GenericRecord event) throws IOException {
        var bytes = new ByteArrayOutputStream();
        bytes.write(header);
        new GenericDatumWriter<>(schema).write(event, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    void send(String key, GenericRecord event) throws Exception {
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            int partition =
                    Topics.partitionOf(key, producer.partitionsFor(topic).size());
            producer.send(new ProducerRecord<>(topic, partition, key.getBytes(UTF_8), encode(event)))
                    .get();
        }
    }

    private static void evolve(JsonNode json, String event) throws IOException {
        for (JsonNode child : json) evolve(child, event);
        String name = json.path("name").asText();
        if (name.equals("Refusal")) prepend(json.get("symbols"), "\"LATER\"");
        if (!json.has("fields")) return;
        if (name.equals("Entity")) prepend(json.get("fields"), "{\"name\":\"rank\",\"type\":\"int\",\"default\":0}");
        if (!name.equals(event)) return;
        for (JsonNode field : json.get("fields")) {
            if (!field.get("name").asText().equals("body")) continue;
            prepend(field.get("type"), "{\"name\":\"Vital\",\"type\":\"record\",\"fields\":[]}");
            prepend(field.get("type"), "{\"name\":\"Note\",\"type\":\"record\",\"fields\":[],\"ignorable\":true}");
        }
        prepend(json.get("fields"), "{\"name\":\"vital\",\"type\":\"string\",\"default\":\"\"}");
        prepend(json.get("fields"), "{\"name\":\"note\",\"type\":\"string\",\"default\":\"\",\"ignorable\":true}");
    }

    private static void prepend(JsonNode list, String item) throws IOException {
        ((ArrayNode) list).insert(0, Json.MAPPER.readTree(item));
    }

    private int register() throws Exception {
        URI versions = URI.create("%s/subjects/%s-value/versions".formatted(Infrastructure.registry(), topic));
        HttpRequest register = HttpRequest.newBuilder(versions)
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.MAPPER.writeValueAsString(Map.of("schema", schema.toString()))))
                .build();
        String answer = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(register, HttpResponse.BodyHandlers.ofString())
                .body();
        return Json.MAPPER.readTree(answer).get("id").asInt();
    }
}
