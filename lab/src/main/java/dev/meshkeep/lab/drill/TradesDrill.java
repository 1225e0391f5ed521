package dev.meshkeep.lab.drill;

import dev.meshkeep.lab.drill.ledger.Account;
import dev.meshkeep.lab.drill.ledger.Change;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.FaultPlan;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Sdk;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.lab.rig.SidecarProcess;
import dev.meshkeep.ops.cli.Output;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep drill trades}. */
@Command(
        name = "trades",
        description = "Trade and hand over items while workers and the service are killed and paused, then count them.")
final class TradesDrill implements Callable<Integer> {
    private static final Workload WORKLOAD = new Workload(30, 3_000, 0.05, 100, 30);

    @Mixin
    private Output output;

    @Mixin
    private FaultPlan plan;

    @Option(
            names = "--sdk",
            paramLabel = "NAME",
            description =
                    "Have two of the workers be games on this SDK, such as csharp, and kill and pause their sidecar too.")
    private @Nullable String sdkName;

    @Override
    public Integer call() {
        List<FaultPlan.Kind> kinds = plan.kinds(sdkName != null);
        Optional<Sdk> sdk =
                Optional.ofNullable(sdkName).map(name -> Sdk.named(name).build());
        long seed = plan.seed();
        try (Rig rig = new Rig()) {
            output.progress("Starting the service and 3 workers, with %d traders. The seed is %d."
                    .formatted(WORKLOAD.entities(), seed));
            ServiceProcess service = rig.service("service", Map.of("world", WORKLOAD.writeWorld(rig)))
                    .awaitReady();
            Path client = service.folder().clientProperties();
            DrillWorkers drillWorkers = new DrillWorkers(rig, client, WORKLOAD);
            // A paused game is then fenced as soon as a paused Java worker is.
            sdk.ifPresent(it -> drillWorkers.with(
                    new DrillWorkers.Guests(it, SidecarProcess.asShipped(rig, client, it), service.workerTimeout())));
            drillWorkers.muster(3).play();

            List<Faults.Fault> done =
                    new Faults(rig, service, drillWorkers, new Random(seed)).inflict(kinds, output::progress);

            OptionalDouble recoverySeconds =
                    sdk.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(killAGuest(rig, drillWorkers));

            output.progress("Checking the store and the workers against their journals.");
            Findings findings = drillWorkers.check(service.store());
            report(done, recoverySeconds, drillWorkers, findings);
            if (findings.isSound()) return 0;
            output.progress("The logs and the data are in " + rig.keep());
            return 1;
        }
    }

    /** After a pause, since a container that a worker has only just gained when it dies is a suspect, and has to wait its turn. */
    private double killAGuest(Rig rig, DrillWorkers drillWorkers) {
        rig.pass(Duration.ofSeconds(8));
        DrillWorkers.Hand victim = drillWorkers.running().stream()
                .filter(hand -> drillWorkers.isGuest(hand.id()))
                .max(Comparator.comparingInt(hand -> hand.account().heldCount()))
                .orElseThrow();
        output.progress("Killing %s, which holds %d traders."
                .formatted(victim.id(), victim.account().heldCount()));
        double seconds = drillWorkers.killAndRecover(victim).seconds();
        drillWorkers.start(victim.id());
        return seconds;
    }

    private void report(
            List<Faults.Fault> done, OptionalDouble recoverySeconds, DrillWorkers drillWorkers, Findings findings) {
        List<Change> changes = drillWorkers.ledger().changes();
        Map<String, Long> stallsMs = new TreeMap<>();
        done.forEach(fault -> stallsMs.merge(fault.kind().label(), fault.longestWaitMs(changes), Math::max));
        long bystanderStallMs = done.stream()
                .filter(fault -> fault.victim() != null)
                .mapToLong(fault -> fault.longestWaitMs(changes))
                .reduce(0, Math::max);
        List<Account> accounts = drillWorkers.ledger().accounts();
        long trades = accounts.stream().mapToLong(Account::trades).sum();
        long handovers = accounts.stream().mapToLong(Account::handovers).sum();

        Map<String, Object> result = new LinkedHashMap<>();
        result.put("seed", plan.seed());
        result.put("faults", done.size());
        result.put("items", WORKLOAD.entities());
        result.put("trades", trades);
        result.put("handovers", handovers);
        result.put("changes", changes.size());
        result.put("lostUnacknowledged", findings.lost().size() - findings.lostAcknowledged());
        result.put("bystanderMaxMs", bystanderStallMs);
        // The name that it had first, for scripts that read it.
        result.put("bystanderStallMs", bystanderStallMs);
        result.put("stallMsByFault", stallsMs);
        recoverySeconds.ifPresent(seconds -> {
            result.put("sdk", sdkName);
            result.put("sdkRecoverySeconds", seconds);
        });
        output.result(findings.addTo(result), out -> {
            out.printf("%d trades and %d handovers, through %d faults.%n", trades, handovers, done.size());
            out.println("The longest that a worker which was left alone waited for a verdict:");
            stallsMs.forEach((kind, ms) -> out.printf("  %-16s %5d ms%n", kind, ms));
            recoverySeconds.ifPresent(
                    seconds -> out.printf("A killed game's entities were alive elsewhere after %.2f s.%n", seconds));
            findings.print(out);
        });
    }
}
