package dev.meshkeep.orchestrator.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.editing.Editor;
import dev.meshkeep.checkpoint.erasure.Eraser;
import dev.meshkeep.checkpoint.erasure.Erasures;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.orchestrator.http.AuditEntry;
import dev.meshkeep.orchestrator.http.Caller;
import dev.meshkeep.orchestrator.store.RecordJson;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operator's edits, deletes and erasures. */
final class Changes {

    record EditRequest(
            @Nullable String key,
            @Nullable Long version,
            boolean force,
            @Nullable String reason,
            @Nullable Map<String, Object> fields,
            @Nullable ObjectNode record) {}

    record DeleteRequest(
            @Nullable String key,
            @Nullable Long version,
            boolean force,
            @Nullable String reason) {}

    record EraseRequest(@Nullable String key) {}

    private final Toolbox tools;
    private final Editor editor;

    Changes(Toolbox tools) {
        this.tools = tools;
        editor = new Editor(tools.reader(), tools.requester(), tools.maxStateBytes());
    }

    void edit(Context request) throws IOException {
        EditRequest body = Inputs.body(request, EditRequest.class);
        Editor.Terms terms = termsOf(request, body.key(), body.version(), body.force(), body.reason());
        Map<String, Object> fields = Objects.requireNonNullElse(body.fields(), Map.of());
        ObjectNode own = Objects.requireNonNullElse(body.record(), RecordJson.MAPPER.createObjectNode());
        if (fields.isEmpty() && own.isEmpty()) throw new IllegalArgumentException("the edit sets nothing");
        own.fieldNames().forEachRemaining(name -> {
            if (!RecordJson.CONTENT.contains(name))
                throw new IllegalArgumentException(
                        "the record has no editable field %s; it has %s".formatted(name, RecordJson.CONTENT));
        });
        RecordJson.requireWholeVectors(own);
        Edited edited = editor.edit(terms, stored -> changed(stored, own, fields));
        request.json(Map.of("key", terms.key(), "epoch", edited.getEpoch(), "version", edited.getVersion()));
    }

    void delete(Context request) throws IOException {
        DeleteRequest body = Inputs.body(request, DeleteRequest.class);
        Editor.Terms terms = termsOf(request, body.key(), body.version(), body.force(), body.reason());
        request.json(Map.of("key", terms.key(), "setDown", editor.delete(terms)));
    }

    void erase(Context request) throws IOException {
        String key = Limits.checkKey(
                "key",
                Inputs.required("key", Inputs.body(request, EraseRequest.class).key()));
        AuditEntry.describe(request, "the key whose SHA-256 is " + Erasures.hashOf(key));
        AuditEntry.begin(request);
        String by = Caller.of(request).name();
        Eraser eraser = new Eraser(tools.config(), tools.requester());
        Duration lingering = eraser.lingering();
        List<String> setDown = tools.reader().get(key).isPresent()
                ? editor.delete(new Editor.Terms(key, null, true, by, "erase"))
                : List.of();
        request.json(Map.of("key", key, "goneBy", eraser.erase(key, by) + lingering.toMillis(), "setDown", setDown));
    }

    private Entity changed(StoredEntity stored, ObjectNode own, Map<String, Object> fields) {
        ObjectNode json = RecordJson.toJson(stored);
        // An entity is in a container or in a carrier, so naming one leaves the other.
        if (!own.path("containerId").asText("").isEmpty())
            json.put("carrierKey", "").put("partId", "");
        if (!own.path("carrierKey").asText("").isEmpty())
            json.put("containerId", "").put("partId", "");
        Entity entity =
                RecordJson.read(json.setAll(own), Integer.MAX_VALUE).record().getEntity();
        if (!fields.isEmpty())
            entity.setState(
                    ByteBuffer.wrap(tools.layouts().refreshed().stateOf(entity).with(fields)));
        return entity;
    }

    private static Editor.Terms termsOf(
            Context request, @Nullable String key, @Nullable Long version, boolean force, @Nullable String reason) {
        Editor.Terms terms = new Editor.Terms(
                Inputs.required("key", key),
                version,
                force,
                Caller.of(request).name(),
                Objects.requireNonNullElse(reason, ""));
        AuditEntry.describe(
                request,
                terms.key() + (force ? ", forced" : "") + (terms.reason().isEmpty() ? "" : ": " + terms.reason()));
        AuditEntry.begin(request);
        return terms;
    }
}
