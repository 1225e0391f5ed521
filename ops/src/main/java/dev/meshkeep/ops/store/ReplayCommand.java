package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.history.archive.Archive;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.versions.State;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.tools.EntityViews;
import dev.meshkeep.state.SchemaCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep replay}. */
@Command(
        name = "replay",
        description = "Show the world, or a part of it, as it was. It works with or without a running service.")
public final class ReplayCommand extends StoreCommand implements Callable<Integer> {
    @Option(names = "--at", required = true, paramLabel = "TIME", converter = Times.class, description = Times.HELP)
    private long atMs;

    @Mixin
    private PartOptions part;

    @Option(names = "--limit", description = "The most entities to show, up to 1000 (default: 100).")
    private int limit = 100;

    @Option(names = "--out", paramLabel = "FILE", description = "Write all of them to a file, as export does.")
    private @Nullable Path file;

    @Option(names = "--overwrite", description = "Replace that file if it exists.")
    private boolean overwrite;

    @Option(
            names = "--client",
            paramLabel = "FILE",
            description = "Read straight from the Kafka cluster that this file names, such as an admin.properties.")
    private @Nullable Path client;

    @Option(
            names = "--snapshots",
            paramLabel = "DIR",
            description = "Read the snapshots in this folder; without --client, nothing else.")
    private @Nullable Path snapshots;

    @Option(
            names = "--mesh",
            paramLabel = "NAME",
            description = "The mesh whose snapshots to read (default: meshkeep).")
    private String mesh = MeshConfig.DEFAULT_NAME;

    /** A time after this one is shown as the present. */
    private final long startedMs = System.currentTimeMillis();

    @Override
    public Integer call() throws IOException {
        if (limit < 1 || limit > EntityViews.MAX_LISTED)
            throw new UserError("--limit must be from 1 to %d; for more, use --out".formatted(EntityViews.MAX_LISTED));
        Selection selection = part.selection();
        if (client == null && snapshots == null && service.findsService()) {
            String list = ServiceClient.withQuery(TOOLS + "replay", part.at(atMs)) + "&limit=" + limit;
            show(
                    () -> WorldFiles.download(service.client(), part.at(atMs)),
                    () -> service.client().patient().get(list));
            return ExitCode.OK;
        }
        try (Offline offline = new Offline()) {
            Archive archive = client == null && snapshots == null
                    ? offline.inFolder(service.folder())
                    : offline.from(client, snapshots, mesh);
            Supplier<World> world = () -> archive.at(offline.outsideRollbacks(atMs), selection);
            show(world, () -> {
                try (World then = world.get()) {
                    SchemaCatalog schemas = then.schemas();
                    return new EntityViews(entity -> State.of(entity, schemas)).listOf(then, limit);
                }
            });
        }
        return ExitCode.OK;
    }

    private void show(Supplier<World> world, Supplier<JsonNode> listing) throws IOException {
        if (file != null) {
            WorldFiles.Written written = WorldFiles.write(world, file, overwrite, Progress.UNKNOWN);
            warnIfOlder(written.source(), written.at());
            output.result(written, written::print);
            return;
        }
        JsonNode list;
        try (Progress unused = new Progress("Replaying", Progress.UNKNOWN)) {
            list = listing.get();
        }
        warnIfOlder(list.path("source").asText(), list.path("at").asLong());
        output.result(list, out -> {
            JsonNode entities = list.path("entities");
            if (list.path("count").asLong() == 1) EntityTables.detail(entities.get(0), out);
            else EntityTables.list(entities, out);
            say(
                    out,
                    "%d of %s entities at %s, from %s.",
                    entities.size(),
                    list.path("count"),
                    Times.show(list.path("at")),
                    list.path("source").asText());
            if (list.path("messages").asLong() > 0)
                say(out, "%s messages and timers were waiting.", list.path("messages"));
            list.path("leftOut")
                    .forEach(save -> say(out, "Left out the atomic save %s, which was not whole yet.", save));
        });
    }

    private void warnIfOlder(String source, long shownMs) {
        if (source.equals("snapshot") && shownMs != atMs) {
            output.progress("%s is outside what is kept exactly; this is the last snapshot before it, of %s."
                    .formatted(Instant.ofEpochMilli(atMs), Instant.ofEpochMilli(shownMs)));
        } else if (source.equals("kafka") && shownMs < atMs && atMs < startedMs) {
            output.progress("A rollback was under way at %s; this is the world just before it."
                    .formatted(Instant.ofEpochMilli(atMs)));
        }
    }
}
