package dev.meshkeep.ops.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code meshkeep status}. */
@Command(name = "status", description = "Show the workers, the store, the plan and the cache of a running mesh.")
public final class StatusCommand implements Runnable {
    @Mixin
    private ServiceOptions service;

    @Mixin
    private Output output;

    @Override
    public void run() {
        JsonNode state = service.client().get(output.isJson() ? "/api/state" : "/api/state?containers=none");
        output.result(state, out -> new StatusText(out).print(state));
    }
}
