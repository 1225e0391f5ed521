package dev.meshkeep.server.store;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.RecordBytes;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.schemas.wire.Wire;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Header;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The reads of the store API. */
record StoreReads(WorldReader world, BooleanSupplier isReady) {

    private static final int BUFFER_BYTES = 64 << 10;

    /** Nebula's client starts no restore until this says that it is connected. */
    void status(Context request) {
        ObjectNode body = RecordJson.MAPPER.createObjectNode().put("ok", true).put("backend", world.backend());
        try {
            if (!isReady.getAsBoolean()) throw new UnavailableException("the store is starting");
            body.put("connected", true).put("count", reader(request).count());
        } catch (UnavailableException e) {
            body.put("connected", false).putNull("count").put("reason", e.getMessage());
        }
        request.json(body);
    }

    void record(Context request) {
        String key = Objects.requireNonNullElse(request.queryParam("key"), "");
        ObjectNode body = RecordJson.MAPPER.createObjectNode();
        body.set("record", reader(request).get(key).map(RecordJson::toJson).orElse(null));
        request.json(body);
    }

    void containers(Context request) throws IOException {
        List<String> ids = StoreRoutes.listOf(request, "ids", StoreClient.MAX_IDS);
        send(request, reader(request).inContainers(ids), null);
    }

    void carried(Context request) throws IOException {
        List<String> keys = StoreRoutes.listOf(request, "keys", StoreClient.MAX_IDS);
        send(request, reader(request).carriedBy(keys), null);
    }

    void count(Context request) {
        long count = reader(request)
                .count(
                        Objects.requireNonNullElse(request.queryParam("scope"), ""),
                        Objects.requireNonNullElse(request.queryParam("container"), ""));
        request.json(RecordJson.MAPPER.createObjectNode().put("ok", true).put("count", count));
    }

    /** One page if a limit is given, and otherwise everything, streamed. */
    void all(Context request) throws IOException {
        Filter filter = StoreRoutes.filterOf(request);
        Integer limit = request.queryParamAsClass("limit", Integer.class).getOrNull();
        WorldReader reader = reader(request);
        String after = Objects.requireNonNullElse(request.queryParam("after"), "");
        ScanPage page = reader.scan(filter, after, limit == null ? WorldReader.MAX_PAGE : limit);
        if (limit != null) {
            send(request, page.entities(), page.next());
            return;
        }
        JsonGenerator out = begin(request, page.entities());
        try {
            while (!page.isLast()) {
                page = reader.scan(filter, page.next(), WorldReader.MAX_PAGE);
                for (StoredEntity entity : page.entities()) RecordJson.write(out, entity);
            }
        } catch (RuntimeException e) {
            // It is too late for a status. Breaking the connection keeps a part of the world from passing for the
            // whole.
            request.res().sendError(-1);
            throw e;
        }
        end(out, null);
    }

    private WorldReader reader(Context request) {
        return request.queryParamAsClass("stale", Boolean.class).getOrDefault(false) ? world.stale() : world;
    }

    private static void send(Context request, List<StoredEntity> entities, @Nullable String next) throws IOException {
        if (!RecordBytes.MEDIA_TYPE.equals(request.header(Header.ACCEPT))) {
            end(begin(request, entities), next);
            return;
        }
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(
                request.contentType(RecordBytes.MEDIA_TYPE).outputStream(), BUFFER_BYTES));
        RecordBytes.write(
                entities.stream().map(RecordJson::shown).toList(),
                Wire.singleObject().entities(),
                out);
        out.writeUTF(Objects.requireNonNullElse(next, ""));
        out.flush();
    }

    private static JsonGenerator begin(Context request, List<StoredEntity> entities) throws IOException {
        JsonGenerator out = RecordJson.MAPPER.createGenerator(
                request.contentType(ContentType.APPLICATION_JSON).outputStream());
        out.writeStartObject();
        out.writeArrayFieldStart("records");
        for (StoredEntity entity : entities) RecordJson.write(out, entity);
        return out;
    }

    private static void end(JsonGenerator out, @Nullable String next) throws IOException {
        out.writeEndArray();
        if (next != null) out.writeStringField("after", next);
        out.writeEndObject();
        out.close();
    }
}
