package dev.meshkeep.server.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.rule.EpochRule;
import dev.meshkeep.client.json.Fields;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.editing.Loadable;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.state.SchemaCatalog;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Saves and deletes. Nebula's client drops a whole batch that gets 400, so a record's fault is the record's alone. */
record StoreWrites(Requester requester, int maxStateBytes, Supplier<SchemaCatalog> catalogs, RefusalLog log) {

    private static final Set<String> FIELDS = RecordJson.fieldsAnd("expectedVersion");

    void save(Context request) throws IOException {
        boolean force = force(request);
        boolean strict = !StoreRoutes.isNebulas(request);
        EditBatch batch = new EditBatch(requester, maxStateBytes, log);
        SchemaCatalog catalog = catalogs.get();
        AtomicInteger notBase64 = new AtomicInteger();
        int count;
        try {
            count = SaveBody.read(request.bodyInputStream(), maxStateBytes, strict, (json, index) -> {
                Map.Entry<String, Edit> edit;
                try {
                    if (strict)
                        RecordJson.requireWholeVectors(
                                new Fields(json).only(FIELDS).json());
                    edit = editOf(json, force, catalog);
                } catch (IllegalArgumentException e) {
                    if (e instanceof RecordJson.BadStateException) notBase64.incrementAndGet();
                    batch.quarantine(request.path(), index, json, String.valueOf(e.getMessage()));
                    return;
                }
                batch.add(edit.getKey(), edit.getValue());
            });
        } catch (JsonProcessingException e) {
            if (request.contentLength() <= HttpServer.MAX_BODY_BYTES) throw e;
            throw SaveBody.tooLarge("the body is over 8 MiB and is no batch of records: " + e.getOriginalMessage());
        }
        List<Refused> refused = batch.finish();
        if (count > 0 && notBase64.get() == count)
            throw HttpError.badRequest(refused.get(0).getDetail());
        answer(request, "saved", count, refused);
    }

    void delete(Context request) throws IOException {
        boolean force = force(request);
        List<String> keys = StoreRoutes.listOf(request, "keys", SaveBody.MAX_RECORDS);
        String by = Caller.of(request).name();
        EditBatch batch = new EditBatch(requester, maxStateBytes, log);
        for (String key : keys) {
            try {
                Limits.checkKey("key", key);
            } catch (IllegalArgumentException e) {
                batch.refuse(key, String.valueOf(e.getMessage()));
                continue;
            }
            batch.add(key, Edit.newBuilder().setForce(force).setSavedBy(by).build());
        }
        answer(request, "deleted", keys.size(), batch.finish());
    }

    private Map.Entry<String, Edit> editOf(JsonNode json, boolean force, SchemaCatalog catalog) {
        StoredEntity stored = RecordJson.read(json, maxStateBytes);
        EntityRecord record = stored.record();
        Loadable.check(record.getEntity(), catalog);
        long expected = json.hasNonNull("expectedVersion")
                ? new Fields(json).whole("expectedVersion", Long.MAX_VALUE)
                : EpochRule.ANY;
        return Map.entry(
                stored.key(),
                new Edit(
                        record.getEntity(),
                        record.getEpoch(),
                        expected,
                        force,
                        false,
                        0L,
                        0L,
                        record.getSavedBy(),
                        "",
                        record.getVersion()));
    }

    private static boolean force(Context request) {
        boolean force = request.queryParamAsClass("force", Boolean.class).getOrDefault(false);
        if (force) {
            AuditEntry.describe(request, "forced");
            Router.require(request, Role.ADMIN);
            AuditEntry.begin(request);
        }
        return force;
    }

    private static void answer(Context request, String counted, int count, List<Refused> refused) {
        ObjectNode body = RecordJson.MAPPER.createObjectNode().put("ok", true).put(counted, count);
        if (!refused.isEmpty()) {
            ArrayNode list = body.putArray("refused");
            refused.forEach(one -> list.addObject()
                    .put("key", one.getKey())
                    .put("cause", one.getCause().name())
                    .put("detail", one.getDetail()));
        }
        request.json(body);
    }
}
