package dev.meshkeep.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeshConfigTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFmeshkeep.name=shard\r\nmeshkeep.token=t\r\n",
                "# f\u00fcr alle\n  meshkeep.name : shard \t\nmeshkeep.token = t  \n",
                "meshkeep.name=\"shard\"\nmeshkeep.token = 't'\n",
                "meshkeep.name=shard\nmeshkeep.token=t\nmeshkeep.name=shard "
            })
    void aFileAsPeopleSaveItMeansTheSame(String text) throws IOException {
        assertThat(load(text, UTF_8).settings()).isEqualTo(Map.of("meshkeep.name", "shard", "meshkeep.token", "t"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "ISO-8859-1"})
    void anotherEncodingIsNamed(String charset) {
        String comment = charset.startsWith("ISO") ? "# f\u00fcr alle\n" : "";
        assertThatThrownBy(() -> load(comment + "meshkeep.name=shard\n", Charset.forName(charset)))
                .hasMessageContainingAll("client.properties", "not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            meshkeep.nmae=hunter2                               | did you mean 'meshkeep.name'
            meshkep.name=hunter2                                | did you mean 'meshkeep.name'
            MESHKEEP_NAME=hunter2                               | did you mean 'meshkeep.name'
            name=hunter2                                        | did you mean 'meshkeep.name'
            meshkeep name=hunter2                               | no spaces
            security.protcol=SSL                                | did you mean 'security.protocol'
            kafka.security.protcol=SSL                          | did you mean 'security.protocol'
            Security-Protocol=SSL                               | did you mean 'security.protocol'
            security protocol=SSL                               | no spaces
            kafak.security.protocol=SSL                         | did you mean 'kafka.security.protocol'
            sasl.mechanisms=PLAIN                               | did you mean 'sasl.mechanism'
            cahce.mode=off                                      | did you mean 'cache.mode'
            schema-registy.password=hunter2                     | did you mean 'schema-registry.password'
            meshkeep.token\u00a0hunter2                         | U+00A0 (NO-BREAK SPACE) after 'meshkeep.token'
            meshkeep.token=hunter2 # for the shop                | 'meshkeep.token' has a # after a space
            cache.folder="/cache" # the fast disk               | give a comment a line of its own
            meshkeep.url= # none yet                            | give a comment a line of its own
            a=b;\uFEFFmeshkeep.name=shard                       | U+FEFF
            meshkeep.token=a;meshkeep.token=hunter2             | 'meshkeep.token' is set twice
            security.protocol=SSL;kafka.security.protocol=PLAINTEXT | different values
            """)
    void aSlipIsNamedWithItsFileAndWithoutASecret(String lines, String cause) {
        assertThatThrownBy(() -> load(lines.replace(';', '\n'), UTF_8))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("client.properties", cause)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "config.providers.file.class",
                "confluent.monitoring.interceptor.topic",
                "schema.registry.url",
                "basic.auth.user.info",
                "oauth.token.endpoint.uri",
                "aws.region",
                "region",
                "apache.plugin.mode",
                "sasl.oauthbearer.extensions.logicalCluster",
                "consumer.max.poll.records"
            })
    void aPlugInsKeyReachesKafka(String key) throws IOException {
        assertThat(load("bootstrap.servers=127.0.0.1:1\n" + key + "=x", UTF_8).kafka(Map.of()))
                .containsEntry(key, "x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cache.folder             | "/disk #2"                       | /disk #2
            cache.folder             | /disk#2                          | /disk#2
            schema-registry.password | open #sesame                     | open #sesame
            sasl.jaas.config         | Login user="w" password="a #b";  | Login user="w" password="a #b";
            """)
    void aNumberSignMayBePartOfAValue(String key, String typed, String value) throws IOException {
        assertThat(load(key + "=" + typed, UTF_8).settings()).containsEntry(key, value);
    }

    @Test
    void aFileAndAKeyHaveALimit() {
        assertThatThrownBy(() -> load("k".repeat(257), UTF_8)).hasMessageContaining("256 characters");
        assertThatThrownBy(() -> load("\n".repeat(2 << 20), UTF_8)).hasMessageContaining("1 MiB");
    }

    private MeshConfig load(String text, Charset charset) throws IOException {
        return MeshConfig.load(Files.writeString(folder.resolve("client.properties"), text, charset));
    }
}
