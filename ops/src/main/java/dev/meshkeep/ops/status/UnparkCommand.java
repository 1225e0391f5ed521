package dev.meshkeep.ops.status;

import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.ops.cli.Table;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code meshkeep unpark}. */
@Command(name = "unpark", description = "Deal a container again that was parked for ending two workers.")
public final class UnparkCommand implements Runnable {
    @Parameters(paramLabel = "CONTAINER", description = "The container's id, as status shows it.")
    private String container;

    @Mixin
    private ServiceOptions service;

    @Mixin
    private Output output;

    @Override
    public void run() {
        service.client().post("/api/containers/unpark", Map.of("containerId", container));
        String line = Table.printable(container + " is dealt again. If it ends one more worker, it is parked again.");
        output.result(Map.of("container", container), out -> out.println(line));
    }
}
