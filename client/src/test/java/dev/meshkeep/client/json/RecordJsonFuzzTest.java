package dev.meshkeep.client.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RecordJsonFuzzTest {
    private static final String GOOD = """
            {"key":"crate:1","prefabName":"crate","name":"","prefabId":3,"sceneId":0,"scopeKey":"","containerId":"c0",
             "partId":"","carrierKey":"","position":[1,2,3],"rotation":[0,0,0,1],"velocity":[0,0,0],"epoch":1,
             "serverDriven":false,"owned":false,"state":"AQAA","version":1,"savedAt":5,"savedBy":"w1"}""";
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "1.5",
            "65536",
            "4294967296",
            "1e400",
            "9".repeat(30),
            "\"\"",
            "\"AQ==\"",
            "\"no base64\"",
            "\"\\u0000\"",
            "\"\\ud800\"",
            "\"" + "é".repeat(300) + "\"",
            "[]",
            "[null,1,2]",
            "[1,2,3,4]",
            "[1e39,0,0]",
            "[\"1\",2,3]",
            "{}");

    @Test
    void aRecordWithOddValuesSurvivesARoundTripOrIsRefusedWithACause() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        ObjectNode good = (ObjectNode) RecordJson.MAPPER.readTree(GOOD);
        List<String> fields = good.properties().stream().map(Map.Entry::getKey).toList();
        int accepted = 0;
        for (int i = 0; i < 5_000; i++) {
            ObjectNode odd = good.deepCopy();
            do {
                odd.set(
                        fields.get(random.nextInt(fields.size())),
                        RecordJson.MAPPER.readTree(VALUES.get(random.nextInt(VALUES.size()))));
            } while (random.nextBoolean());
            ObjectNode written;
            try {
                written = RecordJson.toJson(RecordJson.read(odd, 1024));
            } catch (IllegalArgumentException refused) {
                assertThat(refused).as("%s", odd).message().isNotBlank();
                continue;
            }
            accepted++;
            assertThat(RecordJson.toJson(RecordJson.read(written, 1024)))
                    .as("%s", odd)
                    .isEqualTo(written);
        }
        assertThat(accepted).isBetween(100, 4_900);
    }
}
