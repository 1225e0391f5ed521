package dev.meshkeep.it.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.snapshot.SnapshotFolder;
import dev.meshkeep.it.Cli;
import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Export, import and snapshots, on a mesh that answers its reads from PostgreSQL. */
class BackupTest {
    private static final String DATABASE = Infrastructure.database();
    private static final String ODD = "\uD83D\uDE80 \u202E%_\\\u00e9\uFFFF";
    private static final String LINES = """
            {"key":"a","prefabName":"crate","containerId":"c1","position":[1.5,-2,3e10],"epoch":7,"state":"AQAA","version":9,"savedAt":1700000000000,"savedBy":"w1"}
            {"key":"b","carrierKey":"a","name":"two\\nlines","epoch":1,"stowed":true,"version":1,"savedAt":5}
            """;

    @RegisterExtension
    static final RealMesh MESH =
            Infrastructure.mesh().with("database", DATABASE).with("reads", "postgres");

    private final Operator operator = new Operator(MESH);

    @TempDir
    Path temp;

    @BeforeEach
    void clear() {
        operator.text("clear", "--yes");
    }

    @Test
    void bothFormatsBringBackEveryRecordWithAnyUnicodeAndAStateAtTheLimit() throws IOException {
        operator.text("import", write("lines", LINES));
        byte[] largest = new byte[Limits.DEFAULT_MAX_STATE_BYTES];
        new Random(1).nextBytes(largest);
        ObjectNode odd = Json.MAPPER
                .createObjectNode()
                .put("key", ODD)
                .put("name", ODD + "\t")
                .put("state", largest);
        operator.text("import", write("odd", odd.toString()), "--existing", "keep");
        assertThat(operator.store().backend()).isEqualTo("postgres");
        assertThat(operator.store().get(ODD).orElseThrow().record().getEntity().getState())
                .isEqualTo(ByteBuffer.wrap(largest));
        List<JsonNode> world = world();

        for (String name : List.of("world.avro", "world.jsonl")) {
            assertThat(operator.json("export", temp.resolve(name)).path("count").asInt())
                    .isEqualTo(3);
            assertThat(operator.refusal("clear")).contains("deletes all 3 entities", "--yes");
            clear();
            assertThat(operator.refusal("export", temp.resolve(name))).contains("--overwrite");
            operator.text("import", temp.resolve(name));
            assertThat(world()).isEqualTo(world);
        }
        try (DataFileReader<GenericRecord> anyTool =
                new DataFileReader<>(temp.resolve("world.avro").toFile(), new GenericDatumReader<>())) {
            assertThat((Iterable<GenericRecord>) anyTool)
                    .extracting(entry -> entry.get("key").toString())
                    .containsExactlyInAnyOrder("a", "b", ODD);
        }
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameWorld() throws IOException {
        operator.text("import", write("clean", LINES));
        List<JsonNode> world = world();
        assertThat(world.get(0).toString())
                .contains("\"epoch\":7", "\"version\":9", "\"savedAt\":1700000000000", "\"savedBy\":\"w1\"");
        for (Path file : List.of(
                write("windows", "\uFEFF\r\n" + LINES.replace("\n", " \r\n\r\n")),
                write("array", "[" + LINES.strip().replace("\n", ",\n") + "]"),
                Files.writeString(temp.resolve("utf16"), "\uFEFF" + LINES.strip(), StandardCharsets.UTF_16LE))) {
            clear();
            operator.text("import", file);
            assertThat(world()).as("%s", file).isEqualTo(world);
        }
    }

    @Test
    void aBadLineIsNamedAndNothingIsWritten() throws IOException {
        Map<String, String> faults = Map.of(
                "{'key':'c','position':[1,2]}",
                "position: expected an array of 3",
                "{'key':'c','state':'!'}",
                "state: it is not base64",
                "{'key':'c\\u0000'}",
                "the key has the character U+0000",
                "{'key':'c','name':'\\ud800'}",
                "the name has the character U+D800",
                "{'key':'c','containerID':'x'}",
                "containerID: a record has no such field",
                "{'key':'c','key':'d'}",
                "it is not JSON: Duplicate field 'key'",
                "{'key':'a'}",
                "the key a is also that of record 1",
                "{'key':'c','name':'cut'\n{'key':'d'}",
                "it is not JSON",
                "key,name",
                "it is not JSON",
                "{'records':[" + "{},".repeat(500) + "{}]}",
                "it has far more values than one record");
        for (Map.Entry<String, String> fault : faults.entrySet()) {
            assertThat(operator.refusal(
                            "import", write("bad", LINES + "\n" + fault.getKey().replace('\'', '"'))))
                    .contains("bad, line 4: " + fault.getValue());
        }
        assertThat(operator.refusal("import", write("bad", "{\"key\":\"c\",\"position\":[1,null,3]}")))
                .contains("line 1: position: expected numbers, found null");
        assertThat(operator.refusal("import", temp.resolve("absent"))).contains("no such file");
        assertThat(world()).isEmpty();
    }

    @Test
    void aSnapshotThatIsCutOrDamagedIsRefused() throws IOException {
        operator.text("import", write("lines", LINES));
        Path file = temp.resolve("world.avro");
        operator.text("export", file);
        clear();
        byte[] whole = Files.readAllBytes(file);
        String sync = new String(whole, whole.length - 16, 16, StandardCharsets.ISO_8859_1);
        int headerEnd = new String(whole, StandardCharsets.ISO_8859_1).indexOf(sync) + 16;
        for (int length : List.of(10, headerEnd, headerEnd + 1, whole.length - 20)) {
            assertThat(operator.refusal("import", Files.write(file, Arrays.copyOf(whole, length))))
                    .containsPattern("no snapshot|not whole|cut short");
        }
        whole[whole.length - 30] ^= 1;
        assertThat(operator.refusal("import", Files.write(file, whole))).contains("damaged");
        assertThat(world()).isEmpty();
    }

    @Test
    void anImportIntoALivingWorldNeedsAChoice() throws IOException {
        operator.save("{'key':'a','name':'newer','epoch':20}");
        Path file = write("lines", LINES);
        assertThat(operator.refusal("import", file)).contains("--existing keep");

        assertThat(operator.text("import", file, "--existing", "keep")).contains("Stored 1, kept 1");
        assertThat(world().get(0).path("name").asText()).isEqualTo("newer");
        assertThat(operator.text("import", file, "--existing", "replace")).contains("Stored 2, kept 0");
        assertThat(world().get(0).toString()).contains("\"name\":\"\"", "\"epoch\":20", "\"version\":2");
    }

    @Test
    void nebulasTableIsImportedFromSqliteAndPostgres() throws Exception {
        Path sqlite = temp.resolve("old world.db");
        String postgres = Infrastructure.database();
        String table = """
                create table nebula_entity (entity_key text primary key, prefab_id integer, prefab_name text, scene_id bigint,
                  container_id text, carrier_key text, pos_x real, pos_y real, pos_z real, rot_x real, rot_y real, rot_z real,
                  rot_w real, vel_x real, vel_y real, vel_z real, epoch bigint, server_driven boolean, owned boolean, name text,
                  state bytea, version bigint, saved_at bigint, saved_by text)""";
        String row =
                "insert into nebula_entity values ('n', 3, 'crate', 0, 'c1', '', 1.5, 2, 3, 0, 0, 0, 1, 0, 0, 0, 4, true, false, 'box', %s, 6, 1700000000000, 'w9')";
        for (String sql : List.of(table, row.formatted("x'010000'"))) Operator.query("jdbc:sqlite:" + sqlite, sql);
        for (String sql : List.of(table, row.formatted("'\\x010000'"))) Operator.query(postgres, sql);

        for (Object source : List.of(sqlite, postgres)) {
            operator.text("import", source);
            assertThat(world().toString())
                    .contains(
                            "\"prefabId\":3",
                            "[1.5,2.0,3.0]",
                            "\"epoch\":4",
                            "\"serverDriven\":true",
                            "\"state\":\"AQAA\"",
                            "\"version\":6");
            clear();
        }
        Operator.query("jdbc:sqlite:" + sqlite, "update nebula_entity set pos_y = 'high'");
        assertThat(operator.refusal("import", sqlite)).contains("row 1 (n): pos_y is not a number");
        Operator.query("jdbc:sqlite:" + sqlite, "update nebula_entity set pos_y = null");
        assertThat(operator.refusal("import", sqlite)).contains("row 1 (n): pos_y is not a number");
        assertThat(operator.refusal("import", Infrastructure.database())).contains("no table to import");
    }

    @Test
    void theProjectionReturnsAfterItIsDropped() throws Exception {
        operator.text("import", write("lines", LINES));
        List<JsonNode> world = world();
        String drop =
                "drop schema \"%s\" cascade".formatted(MESH.config().topics().mesh());
        // The writer and the drop may deadlock, and PostgreSQL then ends either.
        await().atMost(Operator.PATIENCE)
                .ignoreException(org.postgresql.util.PSQLException.class)
                .until(() -> Operator.query(DATABASE, drop).isEmpty());
        await().atMost(Operator.PATIENCE)
                .ignoreException(UnavailableException.class)
                .until(() -> world().equals(world));

        operator.text("postgres", "rebuild", "--yes");
        assertThat(world()).isEqualTo(world);
        await().atMost(Operator.PATIENCE)
                .untilAsserted(
                        () -> assertThat(new ServiceClient(MESH.url(), MESH.adminToken()).open("GET", "/metrics", null))
                                .asString(UTF_8)
                                .contains("meshkeep_postgres_lag 0.0", "meshkeep_postgres_following 1.0"));
    }

    @Test
    void snapshotsAreTakenOnScheduleAndAResetHappensOnce() throws Exception {
        Path folder = temp.resolve("snapshots");
        Map<String, String> settings = new HashMap<>(Map.of(
                "data",
                temp.resolve("data").toString(),
                "name",
                "m" + UUID.randomUUID(),
                "port",
                "0",
                "partitions",
                "1",
                "snapshot.folder",
                folder.toString(),
                "snapshot.keep",
                "2",
                "snapshot.every",
                "200ms"));
        Infrastructure.kafka().forEach((key, value) -> settings.put("kafka." + key, value));
        String lines = write("lines", LINES).toString();
        Set<Path> taken = new HashSet<>();
        SnapshotFolder snapshots = new SnapshotFolder(folder, settings.get("name"));
        live(settings, () -> {
            assertThat(Cli.run("import", lines, "--data", settings.get("data")).exit())
                    .isZero();
            await().atMost(Operator.PATIENCE).until(() -> {
                snapshots.list().forEach(snapshot -> taken.add(snapshot.file()));
                return taken.size() > 4 && snapshots.list().size() == 2;
            });
        });
        assertThat(Cli.run("replay", "--at", "now", "--snapshots", folder.toString(), "--mesh", settings.get("name")))
                .satisfies(run -> {
                    assertThat(run.out()).contains("2 of 2 entities", "from snapshot");
                    assertThat(run.err()).contains("the last snapshot before it");
                });

        settings.putAll(Map.of("reset-persistence", "true", "snapshot.every", "0"));
        live(settings, () -> {
            assertThat(Cli.run("count", "--data", settings.get("data")).out()).isEqualTo("0\n");
            assertThat(Cli.run("import", lines, "--data", settings.get("data")).exit())
                    .isZero();
        });
        live(
                settings,
                () -> assertThat(
                                Cli.run("count", "--data", settings.get("data")).out())
                        .isEqualTo("2\n"));
    }

    private static void live(Map<String, String> settings, Runnable meanwhile) {
        try (Service service = Service.start(Settings.of(settings))) {
            assertThat(service.awaitReady(Operator.PATIENCE)).isTrue();
            meanwhile.run();
        }
    }

    private List<JsonNode> world() {
        List<JsonNode> records = new ArrayList<>();
        operator.store().forEach(Filter.ALL, stored -> records.add(RecordJson.toJson(stored)));
        return records;
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(temp.resolve(name), text);
    }
}
