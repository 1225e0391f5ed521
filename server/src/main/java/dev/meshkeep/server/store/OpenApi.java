package dev.meshkeep.server.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;

/** The OpenAPI description, which is kept as YAML and served as JSON. */
final class OpenApi {
    private OpenApi() {}

    static JsonNode load() throws IOException {
        try (InputStream yaml = OpenApi.class.getResourceAsStream("openapi.yaml")) {
            return new YAMLMapper().readTree(yaml);
        }
    }
}
