package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code meshkeep delete}. */
@Command(name = "delete", description = "Delete an entity, by compare-and-set. Its cargo is set down where it was.")
public final class DeleteCommand extends StoreCommand implements Runnable {
    @Parameters(paramLabel = "KEY")
    private String key;

    @Mixin
    private TermsOptions terms;

    @Override
    public void run() {
        JsonNode deleted = write("delete", terms.asBody(key));
        output.result(deleted, out -> {
            say(out, "Deleted %s.", deleted.path("key").asText());
            deleted.path("setDown").forEach(cargo -> say(out, "Set down %s.", cargo.asText()));
        });
    }
}
