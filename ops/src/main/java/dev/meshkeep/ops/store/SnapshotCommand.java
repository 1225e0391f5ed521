package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Table;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code meshkeep snapshot}. */
@Command(name = "snapshot", description = "Have the service take a managed snapshot now, or list those that it keeps.")
public final class SnapshotCommand extends StoreCommand implements Runnable {
    @Option(names = "--list", description = "List them, and take none.")
    private boolean list;

    @Override
    public void run() {
        JsonNode result;
        try (Progress unused = new Progress("Waiting for the service", Progress.UNKNOWN)) {
            result = list ? read("status", Map.of()).path("snapshots") : write("snapshot", Map.of());
        }
        output.result(result, out -> {
            Table table = new Table("AT", "ENTITIES", "FILE");
            for (JsonNode snapshot : list ? result : List.of(result))
                table.row(
                        Times.show(snapshot.path("at")),
                        snapshot.path("count"),
                        snapshot.path("file").asText());
            table.print(out);
        });
    }
}
