package dev.meshkeep.server.store;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.json.Fields;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.HttpServer;
import io.javalin.http.HttpStatus;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * The body of a save, read record by record. Nebula's client sends up to 256 saves of any size and repeats a batch that
 * gets 413 for ever, so the limit is on each record, far above that on a state, and not on their sum.
 */
final class SaveBody {
    static final int MAX_RECORDS = 100_000;

    /** Takes a record and its index in the body. */
    interface Sink {
        void accept(JsonNode record, int index);
    }

    private SaveBody() {}

    /**
     * Gives each record to the sink, and returns their number.
     *
     * @param strict whether to refuse a field beside the records
     */
    static int read(InputStream body, int maxStateBytes, boolean strict, Sink sink) throws IOException {
        Metered metered = new Metered(body, 2L * HttpServer.MAX_BODY_BYTES + 2L * maxStateBytes);
        int count = 0;
        try (JsonParser in = RecordJson.MAPPER.createParser(metered)) {
            if (in.nextToken() != JsonToken.START_OBJECT) throw new JsonParseException(in, "expected an object");
            while (in.nextToken() == JsonToken.FIELD_NAME) {
                if (strict) Fields.requireKnown(in.currentName(), List.of("records"));
                boolean wanted = in.currentName().equals("records");
                if (in.nextToken() == JsonToken.VALUE_NULL || !wanted) {
                    in.skipChildren();
                    continue;
                }
                if (!in.isExpectedStartArrayToken()) throw new JsonParseException(in, "records must be an array");
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    if (count == MAX_RECORDS)
                        throw tooLarge("a save may have at most %d records".formatted(MAX_RECORDS));
                    sink.accept(RecordJson.MAPPER.readTree(in), count++);
                    metered.read = 0;
                }
            }
            if (in.nextToken() != null) throw new JsonParseException(in, "there is more after the object");
        }
        return count;
    }

    static HttpError tooLarge(String message) {
        return new HttpError(HttpStatus.CONTENT_TOO_LARGE, message);
    }

    private static final class Metered extends FilterInputStream {
        private final long limit;
        private long read;

        Metered(InputStream in, long limit) {
            super(in);
            this.limit = limit;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (read > limit) throw tooLarge("one record of the body is over %d bytes".formatted(limit));
            int count = super.read(buffer, offset, length);
            read += count;
            return count;
        }
    }
}
