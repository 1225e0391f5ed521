package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkGrid;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StoredValue;
import dev.meshkeep.worker.type.StateCodec;
import java.io.File;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The C# SDK's VectorsTest checks the same file. */
class StateVectorsTest {
    private static final HexFormat HEX = HexFormat.of();

    @Test
    void aSampleHasTheseNamesShapesAndBytes() throws IOException {
        StateCodec codec = Sample.TYPE.definition().state();
        StateBlob.Builder blob = new StateBlob.Builder();
        codec.write(new Sample(), Map.of(), blob);
        Map<String, byte[]> entries = StateBlob.parse(blob.build());
        entries.remove(Stamp.ENTRY);

        List<JsonNode> vectors = vectors("entries");
        assertThat(entries.keySet())
                .containsExactlyElementsOf(vectors.stream()
                        .map(vector -> vector.get("name").asText())
                        .toList());
        for (JsonNode vector : vectors) {
            String name = vector.get("name").asText();
            assertThat(codec.schema().shapeOf(name)).as(name).isEqualTo(shapeOf(vector.get("shape")));
            assertThat(HEX.formatHex(entries.get(name)))
                    .as(name)
                    .isEqualTo(vector.get("bytes").asText());
        }
    }

    @Test
    void valuesAreConvertedOrRefusedAsListed() throws IOException {
        for (JsonNode vector : vectors("conversions")) {
            StoredValue stored =
                    StoredValue.of(HEX.parseHex(vector.get("bytes").asText()), shapeOf(vector.get("from")));
            Codec<Object> target = Shapes.codecOf(shapeOf(vector.get("to")));
            String name = vector.get("case").asText();
            if (vector.has("refused")) {
                assertThatThrownBy(() -> stored.read(target), name)
                        .isInstanceOf(StateException.class)
                        .hasMessageContaining(vector.get("refused").asText());
            } else {
                assertThat(HEX.formatHex(target.encode(stored.read(target))))
                        .as(name)
                        .isEqualTo(vector.get("gives").asText());
            }
        }
    }

    @Test
    void chunksHaveTheseIds() throws IOException {
        for (JsonNode vector : vectors("chunks")) {
            JsonNode at = vector.get("at");
            Area chunk = ChunkGrid.volumetric(vector.get("scope").asText(), 64)
                    .chunkAt(new Vec3(
                            at.get(0).floatValue(),
                            at.get(1).floatValue(),
                            at.get(2).floatValue()));
            assertThat(List.of(chunk.id(), chunk.part()))
                    .containsExactly(
                            vector.get("id").asText(), vector.get("part").asText());
        }
    }

    private static List<JsonNode> vectors(String section) throws IOException {
        List<JsonNode> vectors = new ObjectMapper()
                .readTree(new File("../sdks/state-vectors.json"))
                .get(section)
                .valueStream()
                .toList();
        assertThat(vectors).isNotEmpty();
        return vectors;
    }

    private static Shape shapeOf(JsonNode json) {
        if (json.isTextual()) return Shapes.plain(ShapeKind.valueOf(json.asText()));
        return new Shape(
                ShapeKind.valueOf(json.get(0).asText()),
                json.get(1).valueStream().map(JsonNode::asText).toList(),
                json.valueStream().skip(2).map(StateVectorsTest::shapeOf).toList());
    }
}
