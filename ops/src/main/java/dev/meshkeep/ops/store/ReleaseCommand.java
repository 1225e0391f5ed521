package dev.meshkeep.ops.store;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code meshkeep release}. */
@Command(name = "release", description = "Offer an entity that was set aside to its container's worker again.")
public final class ReleaseCommand extends StoreCommand implements Runnable {
    @Parameters(paramLabel = "KEY", description = "The entity's key, as status shows it.")
    private String key;

    @Override
    public void run() {
        output.result(
                write("release", Map.of("key", key)),
                out -> say(out, "Released %s. If the game fails to take it, it is set aside again.", key));
    }
}
