package dev.meshkeep.ops.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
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
        JsonNode row = Retry.every(POLL)
                .within(Duration.ofSeconds(waitSeconds))
                .until(() -> rowOf(client), WorkerCommand::holdsNothing);
        String state = stateOf(row);
        String waitsFor = row.path("waitsFor").asText();
        String why = waitsFor.isEmpty() ? "" : ", and waits for " + waitsFor;
        if (waitSeconds > 0 && !holdsNothing(row)) {
            throw new UserError(Table.printable(
                    "%s is still %s after %d s; the order stands%s".formatted(worker, state, waitSeconds, why)));
        }
        String line = Table.printable(worker + " is " + state + why + ".");
        output.result(Map.of("worker", worker, "state", state, "waitsFor", waitsFor), out -> out.println(line));
    }

    private static boolean holdsNothing(JsonNode row) {
        return stateOf(row).matches("drained|left|dead|gone");
    }

    private static String stateOf(JsonNode row) {
        return row.path("state").asText("gone");
    }

    private JsonNode rowOf(ServiceClient client) {
        return client.get("/api/state?containers=none")
                .path("workers")
                .valueStream()
                .filter(row -> row.path("id").asText().equals(worker))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
