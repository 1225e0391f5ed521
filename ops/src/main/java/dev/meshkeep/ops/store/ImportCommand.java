package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.DatabaseUrl;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.imports.ImportCheck;
import dev.meshkeep.history.imports.Importer;
import dev.meshkeep.history.imports.NebulaTable;
import dev.meshkeep.history.postgres.DatabaseWorld;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.snapshot.RowStream;
import dev.meshkeep.history.snapshot.SnapshotReader;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep import}. */
@Command(name = "import", description = "Check a whole file or database, and then store its entities.")
public final class ImportCommand extends StoreCommand implements Callable<Integer> {
    enum Tables {
        NEBULA,
        PROJECTION
    }

    @Parameters(
            paramLabel = "SOURCE",
            description =
                    "A snapshot, JSON Lines, a Nebula SQLite file, or the URL of a PostgreSQL database with Nebula's table or Meshkeep's projection.")
    private String source;

    @Option(
            names = "--existing",
            paramLabel = "keep|replace",
            description = "What becomes of entities that are stored already. Needed unless the world is empty.")
    private Importer.@Nullable Existing existing;

    @Option(
            names = "--tables",
            paramLabel = "nebula|projection",
            description = "Which to read, where a database has both.")
    private @Nullable Tables tables;

    @Option(
            names = "--mesh",
            paramLabel = "NAME",
            description = "The mesh whose projection to read (default: the service's).")
    private @Nullable String mesh;

    @Option(names = "--dry-run", description = "Only check the source.")
    private boolean dryRun;

    @Override
    public Integer call() throws IOException {
        JsonNode status = read("status", Map.of());
        // Only an admin may read this, and a token without that role is better refused before the long check.
        if (!dryRun) read("audit", Map.of("limit", 1));
        int maxStateBytes = status.path("maxStateBytes").asInt();
        long stored = existing == null && !dryRun ? storedEntities() : 0;
        if (stored > 0)
            throw new UserError(
                    "the world has %d entities already; pass --existing keep or --existing replace".formatted(stored));
        if (!DatabaseUrl.isOne(source)) {
            try (World world = WorldFiles.open(Path.of(source), maxStateBytes)) {
                return load(world, source, maxStateBytes);
            }
        }
        try (Database database = new Database(
                        source,
                        new Topics(mesh != null ? mesh : status.path("mesh").asText()));
                World world = open(database)) {
            return load(world, "the database", maxStateBytes);
        }
    }

    private World open(Database database) {
        boolean projected = tables != Tables.NEBULA && database.hasProjection();
        Optional<World> nebula = tables == Tables.PROJECTION ? Optional.empty() : NebulaTable.inPostgres(source);
        if (projected && nebula.isPresent()) {
            nebula.get().close();
            throw new UserError(
                    "the database has both Nebula's table and a projection; pass --tables nebula or --tables projection");
        }
        return projected
                ? DatabaseWorld.now(database)
                : nebula.orElseThrow(
                        () -> new UserError(
                                "the database has no table to import: neither nebula_entity, nor the projection of this mesh (see --mesh)"));
    }

    private int load(World world, String name, int maxStateBytes) {
        AtomicLong messages = new AtomicLong();
        World counted = world.watched(row -> messages.addAndGet(row.isMessage() ? 1 : 0));
        long count;
        try (Progress progress = new Progress(
                "Checking", world instanceof SnapshotReader snapshot ? snapshot.count() : Progress.UNKNOWN)) {
            count = ImportCheck.check(counted, name, maxStateBytes, progress);
        }
        ObjectNode result = Json.MAPPER
                .createObjectNode()
                .put("checked", count)
                .put("messages", messages.get())
                .put("at", world.origin().asOf());
        World ordered = messages.get() == 0 ? world : world.inTurn(List.of(row -> !row.isMessage(), Row::isMessage));
        if (!dryRun) result.setAll((ObjectNode) upload(ordered, count));
        output.result(result, out -> {
            say(
                    out,
                    "Checked %s%s.",
                    WorldFiles.describe(count, messages.get()),
                    world.origin().asOf() == 0 ? "" : ", as of " + Times.show(result.path("at")));
            if (!dryRun)
                say(
                        out,
                        "Stored %s, kept %s that were there already, and %s were refused.",
                        result.path("stored"),
                        result.path("kept"),
                        result.path("refused"));
            if (result.path("leftOut").asLong() > 0)
                say(
                        out,
                        "Left out %s messages, whose recipients or senders have played on and may have had them.",
                        result.path("leftOut"));
            result.path("causes").forEach(cause -> say(out, "Refused %s", cause.asText()));
        });
        return result.path("refused").asLong() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private JsonNode upload(World world, long count) {
        boolean replace = existing == Importer.Existing.REPLACE;
        AtomicLong sent = new AtomicLong();
        try (Progress progress = new Progress("Storing", count)) {
            ServiceClient.Upload rows =
                    out -> RowStream.write(world.watched(row -> progress.accept(sent.incrementAndGet())), out);
            return service.client().patient().post(TOOLS + "import?replace=" + replace, rows);
        } catch (UserError | UnavailableException e) {
            if (sent.get() == 0) throw e;
            throw new UserError(
                    "%s; a part may be stored, and running it again with --existing %s finishes it"
                            .formatted(e.getMessage(), replace ? "replace" : "keep"),
                    e);
        }
    }
}
