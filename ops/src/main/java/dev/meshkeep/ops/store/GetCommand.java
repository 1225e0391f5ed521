package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code meshkeep get}. */
@Command(
        name = "get",
        description = "Show an entity, with its state's fields, its cargo and the messages that wait for it.")
public final class GetCommand extends StoreCommand implements Runnable {
    @Parameters(paramLabel = "KEY")
    private String key;

    @Override
    public void run() {
        JsonNode entity = read("entity", Map.of("key", key));
        output.result(entity, out -> EntityTables.detail(entity, out));
    }
}
