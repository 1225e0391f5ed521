package dev.meshkeep.ops.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.transport.Retry;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep worker}: the steps of a rolling deploy. */
@Command(name = "worker", description = "Drain or cordon a worker, or lift that order.")
public final class WorkerCommand implements Runnable {
    private static final Duration POLL = Duration.ofMillis(200);

    enum Action {
        DRAIN,
        UNDRAIN,
        CORDON,
        UNCORDON
    }

    @Parameters(
            index = "0",
            paramLabel = "ACTION",
            description = "drain (move its containers away), cordon (give it no more), undrain or uncordon.")
    private Action action;

    @Parameters(index = "1", paramLabel = "WORKER", description = "The worker's id.")
    private String worker;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "With drain: return once it holds nothing, or fail after this long.")
    private int waitSeconds;

    @Mixin
    private ServiceOptions service;

    @Mixin
    private Output output;

    @Override
    public void run() {
        if (waitSeconds < 0 || (waitSeconds > 0 && action != Action.DRAIN))
            throw new UserError("--wait goes with drain, and takes a positive number of seconds");
        ServiceClient client = service.client();
        client.post("/api/workers/" + action.name().toLowerCase(Locale.ROOT), Map.of("workerId", worker));
        String state = Retry.every(POLL)
                .within(Duration.ofSeconds(waitSeconds))
                .until(() -> stateOf(client), WorkerCommand::holdsNothing);
        if (waitSeconds > 0 && !holdsNothing(state)) {
            throw new UserError(
                    "%s is still %s after %d s; the order stands, and needs another worker that can take its containers"
                            .formatted(worker, state, waitSeconds));
        }
        String line = Table.printable(worker + " is " + state + ".");
        output.result(Map.of("worker", worker, "state", state), out -> out.println(line));
    }

    private static boolean holdsNothing(String state) {
        return state.matches("drained|left|dead|gone");
    }

    private String stateOf(ServiceClient client) {
        for (JsonNode row : client.get("/api/state?containers=none").path("workers")) {
            if (row.path("id").asText().equals(worker)) return row.path("state").asText();
        }
        return "gone";
    }
}
