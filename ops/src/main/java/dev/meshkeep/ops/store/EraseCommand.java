package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.errors.UserError;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code meshkeep erase}. */
@Command(
        name = "erase",
        description = "Delete an entity and its whole past from every topic, store and managed snapshot.")
public final class EraseCommand extends StoreCommand implements Runnable {
    @Parameters(paramLabel = "KEY")
    private String key;

    @Mixin
    private Confirmation confirmation;

    @Override
    public void run() {
        confirmation.require(() -> "no rollback or snapshot will bring %s back".formatted(key), "erase");
        JsonNode erased = write("erase", Map.of("key", key));
        if (!erased.path("found").asBoolean()) {
            throw new UserError(
                    "no entity, message or kept version has the key %s; check its spelling. If a snapshot has it, it is erased there"
                            .formatted(key));
        }
        output.result(erased, out -> {
            say(
                    out,
                    "Erased %s. Its last bytes leave the disks by %s, if the service runs until then.",
                    key,
                    Times.show(erased.path("goneBy")));
            erased.path("setDown").forEach(cargo -> say(out, "Set down %s, which is not erased.", cargo.asText()));
        });
    }
}
