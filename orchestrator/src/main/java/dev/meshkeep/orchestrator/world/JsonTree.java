package dev.meshkeep.orchestrator.world;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.meshkeep.orchestrator.world.Node.Kind;
import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.io.IOException;

/** Reads JSON as people type it, with comments and trailing commas. */
final class JsonTree {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Tree.MAX_TEXT)
                    .maxNumberLength(Tree.MAX_TEXT)
                    .build())
            .build();

    private JsonTree() {}

    static Node read(byte[] bytes) throws IOException {
        Tree tree = new Tree();
        try (JsonParser parser = JSON.createParser(bytes)) {
            try {
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    JsonLocation at = parser.currentTokenLocation();
                    if (token.isStructEnd()) tree.close();
                    else tree.add(kind(token), at.getLineNr(), at.getColumnNr(), parser.getText());
                }
            } catch (StreamConstraintsException e) {
                JsonLocation at = parser.currentTokenLocation();
                throw new Mistake(at.getLineNr(), at.getColumnNr(), Tree.TOO_LONG);
            } catch (JsonProcessingException e) {
                JsonLocation at = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
                String cause = e.getOriginalMessage().replaceAll("\\[Source: [^;]*; (.*?)]", "$1");
                throw new Mistake(
                        at.getLineNr(),
                        at.getColumnNr(),
                        "not JSON (YAML needs a name that ends in .yaml or .yml): " + cause);
            }
        }
        return tree.root();
    }

    private static Kind kind(JsonToken token) {
        return switch (token) {
            case START_OBJECT -> Kind.MAPPING;
            case START_ARRAY -> Kind.LIST;
            case VALUE_NULL -> Kind.NULL;
            default -> Kind.SCALAR;
        };
    }
}
