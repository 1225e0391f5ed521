package dev.meshkeep.ops.plan;

import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.PlannerSettings;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.world.SnapshotFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the layout that the planner settles on, for a file or for the running mesh. */
@Command(name = "plan", description = "Show the layout that the planner would settle on. Changes nothing.")
public final class PlanCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A snapshot in JSON or YAML (default: the running mesh).")
    private @Nullable Path file;

    @Option(names = "--add-workers", paramLabel = "N", description = "As if N more workers had joined.")
    private int addWorkers;

    @Option(names = "--drain", paramLabel = "ID", description = "As if this worker were draining. May be repeated.")
    private List<String> drain = new ArrayList<>();

    @Mixin
    private Output output;

    @Mixin
    private ServiceOptions service;

    @Override
    public Integer call() throws IOException {
        Snapshot snapshot = read();
        for (String worker : drain) snapshot = snapshot.draining(worker);
        snapshot = snapshot.withMoreWorkers(addWorkers);
        WhatIf whatIf = WhatIf.of(snapshot, new Planner(PlannerSettings.DEFAULTS).settle(snapshot));
        output.result(whatIf, whatIf::print);
        return 0;
    }

    private Snapshot read() throws IOException {
        try (InputStream in = file != null
                ? Files.newInputStream(file)
                : service.client().open("GET", "/api/planner/snapshot", null)) {
            return SnapshotFile.read(file != null ? file.toString() : "the running mesh's snapshot", in);
        }
    }
}
