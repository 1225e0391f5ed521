package dev.meshkeep.query.engine;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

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

    private QueryJson() {}

    public static byte[] encode(EntityQuery query) {
        try {
            return JSON.writeValueAsBytes(query);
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
