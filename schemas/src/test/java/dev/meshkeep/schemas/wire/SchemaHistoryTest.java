package dev.meshkeep.schemas.wire;

import static org.apache.avro.SchemaCompatibility.checkReaderWriterCompatibility;
import static org.apache.avro.SchemaNormalization.parsingFingerprint64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Quarantined;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaHistoryTest {
    private static final Path HISTORY = Path.of("src/main/resources" + SchemaHistory.FOLDER);
    private static final String ADD = "mvn -pl schemas test -Dtest=SchemaHistoryTest -DaddToHistory";

    /** That release cannot learn a later schema, so it is stopped for an upgrade and need only be read. */
    private static final Set<String> FIRST_RELEASE = Set.of(
            "Assignment-3ab2d756e7785881.avsc",
            "ControlRow-bab2534031a731b0.avsc",
            "EntityRecord-b5fd42d69d180a20.avsc",
            "Heartbeat-112920c8271f2215.avsc",
            "Quarantined-5157f3c7c74b1e68.avsc",
            "Reply-8c01c0ff4cc8f6a5.avsc",
            "Request-735ab0a4f60d31ac.avsc");

    /** Quarantined without its last two fields. The tests' resources have it in their history. */
    private static final Schema EARLIER = new Schema.Parser().parse("""
            {"type": "record", "name": "dev.meshkeep.schemas.event.Quarantined", "fields": [
              {"name": "source", "type": "string"}, {"name": "partition", "type": "int"},
              {"name": "offset", "type": "long"}, {"name": "cause", "type": "string"}]}""");

    static Stream<Named<Schema>> schemas() {
        return Wire.subjects(new Topics("mesh")).values().stream().map(schema -> Named.of(schema.getName(), schema));
    }

    @ParameterizedTest
    @MethodSource("schemas")
    void aSchemaIsInTheHistoryAndReadsAllOfIt(Schema current) throws IOException {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(Files.createDirectories(HISTORY), current.getName() + "-*")) {
            for (Path file : files) {
                Schema earlier = new Schema.Parser().parse(file.toFile());
                assertThat(file)
                        .as("a file of the history, which must never be edited")
                        .isEqualTo(fileOf(earlier));
                assertThat(conflicts(earlier, current))
                        .as("the conflicts with %s", file)
                        .isEmpty();
                if (!FIRST_RELEASE.contains(file.getFileName().toString()) && !earlier.equals(current)) {
                    assertThat(EvolutionRules.brokenBy(earlier, current))
                            .as(
                                    "what keeps a process with %s from running beside this build; see docs/schemas.md."
                                            + " If no release has shipped that file, delete it",
                                    file)
                            .isEmpty();
                }
            }
        }
        if (Boolean.getBoolean("addToHistory") && Files.notExists(fileOf(current))) {
            Files.writeString(fileOf(current), SchemaFormatter.format("json/inline", current) + "\n");
        }
        assertThat(fileOf(current))
                .as("%s has changed; add it with: %s", current.getName(), ADD)
                .exists();
    }

    @Test
    void theFirstReleaseStaysInTheHistory() {
        assertThat(FIRST_RELEASE)
                .allSatisfy(file -> assertThat(HISTORY.resolve(file)).exists());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Request   | FIELD  | {"name":"b","type":"int","default":0}                   |
            Request   | FIELD  | {"name":"b","type":"int"}                               | needs a default
            Request   | FIELD  | {"name":"b","type":"int","default":0,"ignorable":true}  | decides verdicts
            Reply     | FIELD  | {"name":"b","type":"int","default":0}                   | must say
            Reply     | FIELD  | {"name":"b","type":"int","default":0,"ignorable":false} |
            Request   | BODY   | {"name":"B","type":"record","fields":[]}                |
            Request   | BODY   | {"name":"B","type":"record","fields":[],"ignorable":true} | decides verdicts
            Reply     | BODY   | {"name":"B","type":"record","fields":[]}                | must say
            Reply     | BODY   | {"name":"B","type":"record","fields":[],"ignorable":true} |
            Request   | BRANCH | "string"                                                | only a body
            Heartbeat | SYMBOL | "Y"                                                     | needs a default
            Request   | "int"  | "long"                                                  | changed its type
            Request   | 7      | 8                                                       | changed its default
            Request   | "a"    | "renamed"                                               | is gone
            """)
    void aChangeMustLetTheEarlierReleaseRunOn(String name, String where, String what, String broken) {
        String text = """
                {"name":"%s","type":"record","fields":[{"name":"a","type":"int","default":7} FIELD,
                  {"name":"maybe","type":["null","float" BRANCH]},
                  {"name":"kind","type":{"name":"Kind","type":"enum","symbols":["X" SYMBOL]}},
                  {"name":"body","type":[{"name":"A","type":"record","fields":[]} BODY]}]}""".formatted(name);
        String places = "FIELD|BRANCH|SYMBOL|BODY";
        String changed = text.replace(where, where.matches(places) ? "," + what : what);
        assertThat(EvolutionRules.brokenBy(
                        new Schema.Parser().parse(text.replaceAll(places, "")),
                        new Schema.Parser().parse(changed.replaceAll(places, ""))))
                .hasSize(broken == null ? 0 : 1)
                .allMatch(rule -> rule.contains(broken));
    }

    @Test
    void aChangeMustReadWhatWasWrittenBefore() {
        String text = EARLIER.toString();
        assertThat(conflicts(EARLIER, Quarantined.getClassSchema())).isEmpty();
        assertThat(conflicts(EARLIER, new Schema.Parser().parse(text.replace("\"long\"", "\"int\""))))
                .hasSize(1);
        assertThat(conflicts(EARLIER, new Schema.Parser().parse(text.replace("cause", "reason"))))
                .hasSize(1);
    }

    @Test
    void whatAnEarlierReleaseWroteIsReadWithoutARegistry() throws IOException {
        var event = new GenericRecordBuilder(EARLIER)
                .set("source", "a")
                .set("partition", 1)
                .set("offset", 2L)
                .set("cause", "b")
                .build();
        byte[] value = new BinaryMessageEncoder<>(GenericData.get(), EARLIER)
                .encode(event)
                .array();
        assertThat(Wire.singleObject().quarantine().decode(value))
                .isEqualTo(new Quarantined("a", 1, 2L, "b", null, null));
    }

    private static Path fileOf(Schema schema) {
        return HISTORY.resolve(SchemaHistory.fileOf(schema.getName(), parsingFingerprint64(schema)));
    }

    private static List<String> conflicts(Schema earlier, Schema later) {
        return checkReaderWriterCompatibility(later, earlier).getResult().getIncompatibilities().stream()
                .map(conflict -> conflict.getType() + " at " + conflict.getLocation() + ": " + conflict.getMessage())
                .toList();
    }
}
