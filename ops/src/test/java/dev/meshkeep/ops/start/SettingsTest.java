package dev.meshkeep.ops.start;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SettingsTest {
    @TempDir
    private Path folder;

    @Test
    void flagsOverrideTheEnvironmentWhichOverridesTheFile() throws IOException {
        Settings settings = load(
                "port=1\nkafka-port=1\npartitions=1\nkafka.client.rack=file",
                Map.of("MESHKEEP_PORT", "2", "MESHKEEP_KAFKA_PORT", "2", "MESHKEEP_KAFKA_CLIENT_RACK", "a"),
                "--port=3",
                "--set=kafka.security.protocol=SSL");
        assertThat(settings.get(Keys.PARTITIONS)).isEqualTo(1);
        assertThat(settings.get(Keys.KAFKA_PORT)).isEqualTo(2);
        assertThat(settings.get(Keys.PORT)).isEqualTo(3);
        assertThat(settings.meshConfig().settings())
                .containsEntry("client.rack", "a")
                .containsEntry("security.protocol", "SSL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFhistory-window=90s\r\n\r\ntoken=a,b\r\n",
                "# mine\n  history-window : 1.5 m  \ntoken = \"a, b\"\ntoken = \"a, b\"",
                "history-window='90000MS'\ntoken=a,\\\n  b,"
            })
    void aFileAsPeopleTypeItMeansTheSame(String file) throws IOException {
        Settings settings = load(file, Map.of());
        assertThat(settings.get(Keys.HISTORY_WINDOW)).isEqualTo(Duration.ofSeconds(90));
        assertThat(settings.get(Keys.TOKEN)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "partitons=4 | did you mean 'partitions'",
                "sasl.mechanism=PLAIN | did you mean 'kafka.sasl.mechanism'",
                "kafka.secuirty.protocol=SSL | did you mean 'kafka.security.protocol'",
                "kafka.SECURITY_PROTOCOL=SSL | did you mean 'kafka.security.protocol'",
                "kafka.producer.lingr.ms=5 | did you mean 'kafka.producer.linger.ms'",
                "kafka.sasl.jaas.config\u00a0hunter2 | U+00A0",
                "history-window=60 | with its unit",
                "port=70000 | from 0 to 65535, not '70000'",
                "max-state-size=1TB | from 1KiB to 16MiB",
                "roles=stream | some of streams,orchestrator,postgres",
                "kafka.acks=1 | acks=1 could lose",
                "kafka.producer.enable.idempotence=false | could lose",
                "kafka.isolation.level=read_uncommitted | could lose",
                "data=/var/lib/meshkeep # the big disk | give a comment a line of its own",
                "read-token=hunter2 #grafana | give a comment a line of its own",
                "port=1;port=2 | 'port' is set twice",
                "schema-registry.url=https://me:hunter2@registry | with no password",
                "tokn=hunter2 | did you mean 'token'"
            })
    void aMistakeIsNamedWithItsFileAndWithoutASecret(String lines, String message) {
        assertThatThrownBy(() -> load(lines.replace(';', '\n'), Map.of()))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("meshkeep.properties", message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aMistypedVariableIsRefusedButThoseOfKubernetesAreNot() throws IOException {
        assertThatThrownBy(() -> load("", Map.of("MESHKEEP_TOKN", "x")))
                .hasMessageContaining("did you mean MESHKEEP_TOKEN?");
        Map<String, String> links = Map.of(
                "MESHKEEP_PORT", "tcp://10.0.0.1:7080",
                "MESHKEEP_SERVICE_HOST", "10.0.0.1",
                "MESHKEEP_PORT_7080_TCP_PROTO", "tcp");
        assertThat(load("", links).get(Keys.PORT)).isEqualTo(7080);
    }

    @Test
    void noKeyOfKafkaStreamsPassesForASlip() {
        for (String key : StreamsConfig.configDef().names()) {
            if (key.equals("processing.guarantee")) continue;
            assertThat(Settings.of(Map.of("kafka." + key, "1")).meshConfig().settings())
                    .containsKey(key);
        }
    }

    @Test
    void everyDefaultIsAValidValue() {
        Settings defaults = Settings.of(Map.of());
        assertThat(Keys.all())
                .allSatisfy(key -> assertThat(defaults.find(key).isPresent())
                        .isEqualTo(!key.fallback().isEmpty()));
    }

    private Settings load(String file, Map<String, String> environment, String... flags) throws IOException {
        Path path = Files.writeString(folder.resolve("meshkeep.properties"), file);
        Configured command = new Configured();
        new CommandLine(command).parseArgs(flags);
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("MESHKEEP_CONFIG", path.toString());
        return command.options.load(variables);
    }

    @CommandLine.Command(modelTransformer = SettingsOptions.Flags.class)
    static final class Configured {
        @CommandLine.Mixin
        SettingsOptions options;
    }
}
