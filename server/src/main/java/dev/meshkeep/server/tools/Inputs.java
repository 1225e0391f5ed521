package dev.meshkeep.server.tools;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.meshkeep.schemas.Limits;
import io.javalin.http.Context;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads requests strictly, since a misspelt condition would otherwise make a write unconditional. */
final class Inputs {
    private static final ObjectMapper STRICT = JsonMapper.builder()
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Inputs() {}

    static <T> T body(Context request, Class<T> type) throws IOException {
        try {
            return required("a JSON object", STRICT.readValue(request.bodyAsBytes(), type));
        } catch (UnrecognizedPropertyException e) {
            throw new IllegalArgumentException(
                    "there is no field %s; there are %s".formatted(e.getPropertyName(), e.getKnownPropertyIds()), e);
        } catch (JsonMappingException e) {
            if (e.getCause() instanceof JsonParseException notJson) throw notJson;
            if (e.getPath().isEmpty()) throw new IllegalArgumentException("the body must be one JSON object", e);
            throw new IllegalArgumentException(
                    "the field %s has the wrong type"
                            .formatted(e.getPath().get(0).getFieldName()),
                    e);
        }
    }

    static <T> T required(String name, @Nullable T value) {
        if (value == null) throw new IllegalArgumentException("the request needs " + name);
        return value;
    }

    static String key(Context request, String parameter) {
        return Limits.checkKey(parameter, required(parameter, request.queryParam(parameter)));
    }

    static int limit(Context request, int fallback, int most) {
        int limit = request.queryParamAsClass("limit", Integer.class).getOrDefault(fallback);
        if (limit < 1 || limit > most)
            throw new IllegalArgumentException("the limit %d is not from 1 to %d".formatted(limit, most));
        return limit;
    }

    static @Nullable Long time(Context request, String name) {
        return request.queryParamAsClass(name, Long.class).getOrNull();
    }
}
