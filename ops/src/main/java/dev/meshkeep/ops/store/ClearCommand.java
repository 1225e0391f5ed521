package dev.meshkeep.ops.store;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code meshkeep clear}. */
@Command(name = "clear", description = "Delete every entity. The workers drop theirs and join again.")
public final class ClearCommand extends StoreCommand implements Runnable {
    @Mixin
    private Confirmation confirmation;

    @Override
    public void run() {
        confirmation.require(
                () -> "this deletes all %d entities at %s".formatted(storedEntities(), service.url()), "clear");
        output.result(service.client().post("/api/store/clear", Map.of()), out -> out.println("The world is empty."));
    }
}
