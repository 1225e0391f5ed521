package dev.meshkeep.query.engine;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.meshkeep.query.Condition;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queries and their answers on the way between a service and its callers. */
public final class QueryJson {
    public static final String PATH = "/api/store/query";

    /** A service gives a query up before this. */
    public static final Duration TIMEOUT = Duration.ofSeconds(60);

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            // A later service may say more.
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private static final ObjectMapper STRICT = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** The JSON of an {@link EntityQuery}, in which anything may be left out. */
    public record Body(
            @Nullable String type,
            @Nullable String search,
            @Nullable List<Condition> where,
            @Nullable List<String> sort,
            @Nullable List<String> select,
            @Nullable Integer limit,
            @Nullable String after) {
        public EntityQuery toQuery() {
            return new EntityQuery(
                    requireNonNullElse(type, ""),
                    requireNonNullElse(search, ""),
                    requireNonNullElse(where, List.of()),
                    requireNonNullElse(sort, List.of()),
                    requireNonNullElse(select, List.of()),
                    requireNonNullElse(limit, EntityQuery.DEFAULT_LIMIT),
                    requireNonNullElse(after, ""));
        }
    }

    private QueryJson() {}

    public static EntityQuery decodeQuery(byte[] json) throws IOException {
        try {
            Body body = STRICT.readValue(json, Body.class);
            if (body == null) throw new IllegalArgumentException("the body must be a JSON object");
            return body.toQuery();
        } catch (JsonMappingException e) {
            if (e.getCause() instanceof IllegalArgumentException refusal) throw refusal;
            throw e;
        }
    }

    public static byte[] encode(EntityQuery query) {
        return bytesOf(query);
    }

    public static byte[] encode(QueryPage page) {
        return bytesOf(page);
    }

    private static byte[] bytesOf(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static QueryPage decodePage(byte[] json) throws IOException {
        QueryPage page = JSON.readValue(json, QueryPage.class);
        if (page == null || page.rows() == null) throw new IOException("the answer has no rows");
        return page;
    }
}
