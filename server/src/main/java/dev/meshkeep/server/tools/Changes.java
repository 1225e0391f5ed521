package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.editing.Editor;
import dev.meshkeep.history.editing.FieldEdits;
import dev.meshkeep.history.editing.Loadable;
import dev.meshkeep.history.erasure.Eraser;
import dev.meshkeep.query.engine.TypeFields;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.server.data.ErasedKeys;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.math.BigDecimal;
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
            @Nullable List<String> remove,
            @Nullable Map<String, BigDecimal> add,
            @Nullable ObjectNode record,
            @Nullable Seen seen) {}

    /** What the editor saw of the fields that it sets. */
    record Seen(
            @Nullable Map<String, Object> fields, @Nullable ObjectNode record) {}

    record DeleteRequest(
            @Nullable String key,
            @Nullable Long version,
            boolean force,
            @Nullable String reason) {}

    record KeyRequest(@Nullable String key) {}

    private final Toolbox tools;
    private final Editor editor;

    Changes(Toolbox tools) {
        this.tools = tools;
        editor = new Editor(tools.reader(), this::catalog, tools.requester().partitions(), tools.maxStateBytes());
    }

    void edit(Context request) throws IOException {
        EditRequest body = Inputs.body(request, EditRequest.class);
        Editor.Terms terms = termsOf(request, body.key(), body.version(), body.force(), body.reason());
        Seen seen = Objects.requireNonNullElse(body.seen(), new Seen(null, null));
        FieldEdits fields =
                FieldEdits.of(orNone(body.fields()), orNone(body.remove()), orNone(body.add()), orNone(seen.fields()));
        ObjectNode own = checked(body.record());
        if (fields.isEmpty() && own.isEmpty()) throw new IllegalArgumentException("the edit sets nothing");
        EntityRecord stored = editor.read(terms);
        EntityRecord asSeen = with(terms.key(), stored, checked(seen.record()));
        Entity before = asSeen.getEntity();
        Entity after = with(terms.key(), asSeen, own).getEntity();
        SchemaCatalog catalog = catalog();
        if (!after.getLocation().equals(before.getLocation()))
            after.setLocation(tools.destinations().check(terms.key(), after));
        if (!after.getTypeName().equals(before.getTypeName())) Loadable.check(after, catalog);
        try {
            Edited edited = run(
                    editor.edit(terms, byEntry(fields, terms, stored, catalog).toPatch(before, after, catalog, terms)));
            request.json(Map.of("key", terms.key(), "epoch", edited.getEpoch(), "version", edited.getVersion()));
        } catch (ConflictException e) {
            request.status(HttpStatus.CONFLICT)
                    .json(Map.of("ok", false, "error", String.valueOf(e.getMessage()), "present", e.present()));
        } catch (UnavailableException e) {
            if (orNone(body.add()).isEmpty()) throw e;
            // With no Retry-After, since a repeat could add twice.
            throw new HttpError(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "%s. The edit may still take effect, so look at the history of %s before you repeat it"
                            .formatted(e.getMessage(), terms.key()));
        }
    }

    void delete(Context request) throws IOException {
        DeleteRequest body = Inputs.body(request, DeleteRequest.class);
        Editor.Terms terms = termsOf(request, body.key(), body.version(), body.force(), body.reason());
        request.json(Map.of("key", terms.key(), "setDown", run(editor.delete(terms))));
    }

    /** An edit that changes nothing. Any edit has the store offer the record to its container's worker again. */
    void release(Context request) throws IOException {
        Editor.Terms terms =
                termsOf(request, Inputs.body(request, KeyRequest.class).key(), null, false, "released");
        EntityRecord stored = editor.read(terms);
        if (stored.getHolder() != 0 || stored.getUnloadedUnder() == 0)
            throw new ConflictException(terms.key() + " is not set aside");
        Entity entity = stored.getEntity();
        Edited edited = run(editor.edit(terms, FieldEdits.NONE.toPatch(entity, entity, catalog(), terms)));
        request.json(Map.of("key", terms.key(), "version", edited.getVersion()));
    }

    void erase(Context request) throws IOException {
        String key = Limits.checkKey(
                "key",
                Inputs.required("key", Inputs.body(request, KeyRequest.class).key()));
        AuditEntry.describe(request, ErasedKeys.nameOf(key));
        AuditEntry.begin(request);
        String by = Caller.of(request).name();
        Eraser eraser = new Eraser(tools.config(), tools.requester());
        Duration lingering = eraser.lingering();
        boolean exists = tools.reader().get(key).isPresent();
        boolean found = exists || hasTraces(key);
        List<String> setDown = exists ? run(editor.delete(new Editor.Terms(key, null, true, by, "erase"))) : List.of();
        request.json(Map.of(
                "key",
                key,
                "goneBy",
                eraser.erase(key, by) + lingering.toMillis(),
                "setDown",
                setDown,
                "found",
                found));
    }

    /** Snapshots are not searched, as that would read them all. They are rewritten all the same. */
    private boolean hasTraces(String key) {
        return !run(Messages.of(key, "")).getMessages().isEmpty()
                || tools.archive().pasts().stream()
                        .anyMatch(past -> !past.isLost()
                                && !past.versionsOf(key, Long.MAX_VALUE, 1).isEmpty());
    }

    /** A field may be called as a query calls it. A state that a query cannot read is edited by its entries' names. */
    private static FieldEdits byEntry(
            FieldEdits fields, Editor.Terms terms, EntityRecord stored, SchemaCatalog catalog) {
        Entity entity = stored.getEntity();
        TypeFields type = new TypeFields(entity.getTypeName(), catalog);
        try {
            // The upgrade would run on the result, and could make 50,000 of a gift of 500.
            if (!fields.isEmpty() && terms.version() == null && stored.getHolder() == 0 && type.awaitsUpgrade(stored)) {
                throw new ConflictException(
                        "%s is not yet upgraded to version %d of its type, so its values may be in other units; name its version (--if-version %d) to change them as they are stored"
                                .formatted(terms.key(), type.version(), stored.getVersion()));
            }
            return fields.byEntry(field -> type.entryOf(field, entity.getState()));
        } catch (StateException unreadable) {
            return fields;
        }
    }

    private <T> T run(Procedure<T> procedure) {
        return Procedures.run(procedure, tools.requester());
    }

    private SchemaCatalog catalog() {
        return tools.declaredSchemas().refreshed().catalog();
    }

    static <V> Map<String, V> orNone(@Nullable Map<String, V> values) {
        return Objects.requireNonNullElse(values, Map.of());
    }

    static List<String> orNone(@Nullable List<String> names) {
        return Objects.requireNonNullElse(names, List.of());
    }

    private static ObjectNode checked(@Nullable ObjectNode own) {
        if (own == null) return RecordJson.MAPPER.createObjectNode();
        own.fieldNames().forEachRemaining(name -> {
            if (!RecordJson.CONTENT.contains(name))
                throw new IllegalArgumentException(
                        "the record has no editable field %s; it has %s".formatted(name, RecordJson.CONTENT));
            if (own.get(name).isNull())
                throw new IllegalArgumentException(
                        "the record's %s cannot be null; a text can be empty".formatted(name));
        });
        RecordJson.requireWholeVectors(own);
        return own;
    }

    /** A record with some of its own fields set. */
    private static EntityRecord with(String key, EntityRecord record, ObjectNode own) {
        ObjectNode json = RecordJson.toJson(new StoredEntity(key, record));
        // An entity is in a container or in a carrier, so naming one leaves the other.
        for (String place : List.of("containerId", "carrierKey")) {
            if (!own.path(place).asText("").isEmpty() && !own.path(place).equals(json.path(place)))
                json.put("containerId", "").put("carrierKey", "").put("partId", "");
        }
        return RecordJson.read(json.setAll(own), Integer.MAX_VALUE).record();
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
