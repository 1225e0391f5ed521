package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.imports.Importer;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.snapshot.RowStream;
import dev.meshkeep.history.snapshot.SnapshotFolder;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.server.http.AuditEntry;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Consumer;

/** The tools that go through a whole world: replay, export, import and snapshots. */
record BulkRoutes(Toolbox tools) {
    /** A long import should outlast a slow spell or a rebalance. */
    private static final Duration IMPORT_PATIENCE = Duration.ofMinutes(5);

    void replay(Context request) {
        int limit = Inputs.limit(request, 100, EntityViews.MAX_LISTED);
        EntityViews views = new EntityViews(tools.declaredSchemas().refreshed()::stateOf);
        withWorld(request, world -> request.json(views.listOf(world, limit)));
    }

    void export(Context request) {
        withWorld(request, world -> {
            try {
                RowStream.write(
                        world,
                        request.contentType(ContentType.APPLICATION_OCTET_STREAM)
                                .outputStream());
            } catch (IOException e) {
                throw new UnavailableException("the export broke off: " + e.getMessage(), e);
            } catch (RuntimeException e) {
                // It is too late for a status, and an error's text must not be read as a record.
                if (request.res().isCommitted()) abort(request);
                throw e;
            }
        });
    }

    void load(Context request) {
        boolean replace = request.queryParamAsClass("replace", Boolean.class).getOrDefault(false);
        AuditEntry.begin(request);
        try (World world = new RowStream(request.bodyInputStream());
                Requester requester = Requester.open(tools.config(), IMPORT_PATIENCE)) {
            Catalogs.publish(world.schemas(), tools.config());
            Importer.Outcome outcome;
            try {
                Importer.Existing existing = replace ? Importer.Existing.REPLACE : Importer.Existing.KEEP;
                outcome = Importer.write(world, existing, isKnownToBeEmpty(), requester);
            } catch (UnavailableException e) {
                // A client that is still sending would see a broken connection in place of the cause.
                request.bodyInputStream().transferTo(OutputStream.nullOutputStream());
                throw e;
            }
            AuditEntry.describe(request, "stored %d records".formatted(outcome.stored()));
            request.json(outcome);
        } catch (IOException | UndecodableException e) {
            throw new IllegalArgumentException("the body is not what `meshkeep import` sends", e);
        }
    }

    /** After a disaster, reads from PostgreSQL fail until the world is back. */
    private boolean isKnownToBeEmpty() {
        try {
            return tools.reader().count() == 0;
        } catch (UnavailableException cannotTell) {
            return false;
        }
    }

    void snapshot(Context request) {
        try {
            request.json(describe(tools.snapshots().take()));
        } catch (IOException | UncheckedIOException e) {
            throw new UnavailableException("cannot write the snapshot: " + e, e);
        }
    }

    void rebuildProjection(Context request) {
        Toolbox.Postgres postgres =
                tools.postgres().orElseThrow(() -> new IllegalArgumentException("the service has no database"));
        AuditEntry.begin(request);
        Projection.rebuild(postgres.database(), tools.config());
        request.json(postgres.watch().look());
    }

    static ObjectNode describe(SnapshotFolder.Entry snapshot) {
        return RecordJson.MAPPER
                .createObjectNode()
                .put("file", snapshot.file().toString())
                .put("at", snapshot.origin().asOf())
                .put("count", snapshot.count());
    }

    private void withWorld(Context request, Consumer<World> action) {
        Selection selection =
                Selection.of(request.queryParam("key"), request.queryParam("container"), request.queryParam("scope"));
        Long atMs = Inputs.time(request, "at");
        try (World world = atMs == null
                ? tools.snapshots().freshWorld(selection)
                : tools.archive().at(tools.rollbackTimes().lastWithout(atMs), selection)) {
            action.accept(world);
        }
    }

    private static void abort(Context request) {
        try {
            request.res().sendError(-1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
