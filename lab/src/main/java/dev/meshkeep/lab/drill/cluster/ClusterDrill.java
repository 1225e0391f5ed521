package dev.meshkeep.lab.drill.cluster;

import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.lab.bench.worker.Latencies;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.load.Dormant;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code meshkeep drill cluster}. */
@Command(
        name = "cluster",
        description =
                "Run three brokers, two service instances and three workers, kill -9, pause and partition them in turn,"
                        + " check every entity, and time verdicts. It takes about eight minutes, 8 GB of memory and 8 GB of disk.")
public final class ClusterDrill implements Callable<Integer> {
    private static final int WORKERS = 3;
    private static final Workload WORKLOAD = new Workload(90, 9_000, 0.1, 2, 1);
    private static final Duration CALM = Duration.ofSeconds(3);

    @Spec
    private CommandSpec command;

    @Mixin
    private Output output;

    @Option(
            names = "--dormant",
            paramLabel = "N",
            description =
                    "Stored entities of 350 bytes, besides the 9,000 in play. Default: 2000000, a million for each instance.")
    private @Nullable Integer dormant;

    @Option(
            names = "--faults",
            paramLabel = "FAULT",
            split = ",",
            description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
    private @Nullable List<Fault> faults;

    @Option(names = "--quick", description = "Store 20,000, and only kill a service instance together with a worker.")
    private boolean quick;

    @Option(names = "--no-latency", description = "Leave out bench latency on the three brokers.")
    private boolean noLatency;

    private final Map<String, Object> result = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException {
        Dormant stored = new Dormant(dormant != null ? dormant : quick ? 20_000 : 2_000_000);
        List<Fault> chosen = new ArrayList<>(chosenFaults());
        if (!Namespaces.isInside() && chosen.stream().anyMatch(Fault::isPartition)) {
            Optional<String> obstacle = Namespaces.obstacle();
            if (obstacle.isEmpty())
                return Namespaces.runInside(
                        command.commandLine().getParseResult().originalArgs(), output.out());
            String why =
                    "partitions need Linux network namespaces, with unshare, nsenter and ip, and this machine allows none: "
                            + obstacle.get();
            if (faults != null) throw new UserError(why);
            output.progress("Left out: " + why);
            result.put("leftOut", why);
            chosen.removeIf(Fault::isPartition);
        }
        return run(stored, chosen);
    }

    private int run(Dormant stored, List<Fault> chosen) {
        output.progress("Starting three brokers and two service instances.");
        try (Rig rig = new Rig();
                Hosts hosts = Namespaces.isInside() ? new Namespaces(rig) : Hosts.LOOPBACK;
                Brokers brokers = new Brokers(rig, hosts)) {
            Instances instances = new Instances(rig, hosts, brokers, WORKLOAD.writeWorld(rig));
            instances.awaitBalance();
            Path clientProperties = instances.leader().folder().clientProperties();
            MeshConfig config = MeshConfig.load(clientProperties);
            output.progress("Storing %d entities.".formatted(stored.count()));
            stored.store(rig, config);
            output.progress("Starting three workers.");
            for (int i = 1; i <= WORKERS; i++) hosts.add(List.of("w" + i));
            DrillWorkers drillWorkers = new DrillWorkers(rig, clientProperties, WORKLOAD).muster(WORKERS);
            drillWorkers.play();

            List<FaultInjection.Outcome> outcomes = new ArrayList<>();
            for (Fault fault : chosen) {
                rig.pass(CALM);
                output.progress("Fault: " + fault);
                FaultInjection injection = new FaultInjection(
                        rig,
                        hosts,
                        brokers,
                        instances,
                        drillWorkers,
                        config.topics().telemetry(),
                        fault);
                FaultInjection.Outcome outcome = injection.deal(WORKLOAD.entities());
                output.progress(String.format(Locale.ROOT, "  over after %.2f s", outcome.seconds()));
                outcomes.add(outcome);
            }

            output.progress("Checking the store and the workers against their journals.");
            WorldReader store = instances.leader().store();
            Findings findings = drillWorkers.check(store).andMissing(stored.missingFrom(rig, store));
            drillWorkers.running().forEach(hand -> hand.process().kill());
            instances.kill();
            Latencies latencies = noLatency || !findings.isSound() ? null : measureLatencies(rig, brokers);
            if (report(outcomes, findings, drillWorkers, stored.count(), latencies)) return 0;
            output.progress("The logs and the data are in " + rig.keep());
            return 1;
        }
    }

    /** On a mesh of its own, with one instance, so that only the brokers differ from those of {@code bench latency}. */
    private Latencies measureLatencies(Rig rig, Brokers brokers) {
        Map<String, String> settings = brokers.serviceSettings();
        settings.put("name", "latency");
        return Latencies.measure(rig, settings, Latencies.USUAL_SAVES_PER_SECOND, quick, output::progress);
    }

    private List<Fault> chosenFaults() {
        if (faults != null) return faults;
        return quick ? List.of(Fault.KILL_SERVICE_AND_WORKER) : List.of(Fault.values());
    }

    /** Returns whether every guarantee held. */
    private boolean report(
            List<FaultInjection.Outcome> outcomes,
            Findings findings,
            DrillWorkers drillWorkers,
            int stored,
            @Nullable Latencies latencies) {
        // A worker that is paused or cut off is rightly declared dead, once. Counted from the ledger, no death falls
        // between two faults.
        long paused = outcomes.stream()
                .filter(outcome -> outcome.fault() == Fault.PAUSE_WORKER || outcome.fault() == Fault.PARTITION_WORKER)
                .count();
        long falseDeaths = Math.max(
                outcomes.stream().mapToInt(FaultInjection.Outcome::falseDeaths).sum(),
                drillWorkers.ledger().accounts().stream()
                                .mapToInt(account -> account.deaths())
                                .sum()
                        - paused);
        result.put("entities", WORKLOAD.entities() + stored);
        outcomes.stream()
                .filter(outcome -> outcome.fault().strikesService())
                .mapToDouble(FaultInjection.Outcome::seconds)
                .max()
                .ifPresent(seconds -> result.put("takeoverSeconds", seconds));
        result.put("faults", outcomes);
        result.put("changes", drillWorkers.ledger().changes().size());
        result.put("falseDeaths", falseDeaths);
        if (latencies != null) result.put("latency", latencies.toJson());
        output.result(findings.addTo(result), out -> {
            Table table = new Table("FAULT", "SECONDS", "ENTITIES ON THE INSTANCE", "RESTORED");
            outcomes.forEach(one -> table.row(one.fault(), one.seconds(), one.entitiesOnInstance(), one.restored()));
            table.print(out);
            if (latencies != null) latencies.print(out);
            findings.print(out);
            out.printf("%s: %d healthy workers declared dead.%n", falseDeaths == 0 ? "Passed" : "FAILED", falseDeaths);
        });
        return findings.isSound() && falseDeaths == 0;
    }
}
