package dev.meshkeep.lab.conformance;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Sdk;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep drill conformance}. */
@Command(name = "conformance", description = "Drive an SDK through the scenarios that every SDK must pass.")
public final class ConformanceDrill implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Mixin
    private Output output;

    @Option(names = "--sdk", paramLabel = "NAME", description = "An SDK of the checkout, such as csharp or mono.")
    private @Nullable String sdkName;

    @Option(names = "--basic", description = "Only the basic scenarios.")
    private boolean onlyBasic;

    @Parameters(paramLabel = "DRIVER", description = "After --, the command that starts the driver of your own SDK.")
    private List<String> driver = new ArrayList<>();

    @Override
    public Integer call() {
        if ((sdkName == null) == driver.isEmpty())
            throw new UserError("name an SDK with --sdk, or give a driver's command after --");
        Sdk sdk = sdkName == null ? null : Sdk.named(sdkName).build();
        List<Scenario> scenarios = Scenario.chosen(onlyBasic || (sdk != null && sdk.isBasic()));
        try (Rig rig = new Rig()) {
            output.progress("Starting the service, a sidecar and a Java worker.");
            ServiceProcess service = rig.service(
                            "service",
                            Map.of("world", rig.write("world.yaml", Stage.WORLD).toString()))
                    .awaitReady();
            Map<String, String> failures = new LinkedHashMap<>();
            try (Stage stage = new Stage(
                    rig,
                    service.folder().clientProperties(),
                    new ServiceClient(service.url(), service.adminToken()),
                    PATIENCE)) {
                stage.run(
                                () -> sdk == null
                                        ? new ProcessBuilder(new ArrayList<>(driver))
                                        : sdk.command(sdk.driver()),
                                scenarios)
                        .forEach((scenario, failure) -> failures.put(scenario.label(), failure));
            }
            boolean passed = failures.values().stream().allMatch(String::isEmpty);
            output.result(
                    Map.of("passed", passed, "failures", failures),
                    out -> failures.forEach((scenario, failure) ->
                            out.printf("%-24s %s%n", scenario, failure.isEmpty() ? "passed" : "FAILED: " + failure)));
            if (!passed) output.progress("The logs are in " + rig.keep());
            return passed ? 0 : 1;
        }
    }
}
