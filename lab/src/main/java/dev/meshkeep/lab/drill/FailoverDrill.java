package dev.meshkeep.lab.drill;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.lab.drill.ledger.Change;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.load.Dormant;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep drill failover}. */
@Command(
        name = "failover",
        description = "Fill a throwaway mesh, kill -9 its busiest worker, time the recovery and check every entity.")
final class FailoverDrill implements Callable<Integer> {
    private static final double CHANGING = 0.1;
    private static final int MAX_WORKERS = 16;

    @Mixin
    private Output output;

    @Option(names = "--entities", paramLabel = "N", description = "Entities of 350 bytes. Default: ${DEFAULT-VALUE}.")
    private int entities = 30_000;

    @Option(names = "--containers", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int containers = 300;

    @Option(names = "--workers", paramLabel = "N", description = "Worker processes. Default: ${DEFAULT-VALUE}.")
    private int workers = 3;

    @Option(
            names = "--dormant",
            paramLabel = "N",
            description = "More entities, which are stored and not in play. Each takes 2 KB of disk. Default: 0.")
    private int dormant;

    @Option(names = "--quick", description = "Play for 4 s before the kill, in place of 25 s.")
    private boolean quick;

    @Override
    public Integer call() {
        if (workers < 2 || workers > MAX_WORKERS) {
            throw new UserError("--workers must be from 2 to %d, not %d".formatted(MAX_WORKERS, workers));
        }
        Workload workload = new Workload(containers, entities, CHANGING, 0, 0);
        Dormant bulk = new Dormant(dormant);
        try (Rig rig = new Rig()) {
            output.progress("Starting the service and %d workers, with %d entities in %d containers."
                    .formatted(workers, entities, containers));
            ServiceProcess service = rig.service("service", Map.of("world", workload.writeWorld(rig)))
                    .awaitReady();
            Path clientProperties = service.folder().clientProperties();
            if (dormant > 0) {
                output.progress("Storing %d more.".formatted(dormant));
                bulk.store(rig, MeshConfig.load(clientProperties));
            }
            DrillWorkers drillWorkers = new DrillWorkers(rig, clientProperties, workload).muster(workers);

            output.progress("A tenth of them changes each second.");
            drillWorkers.play();
            rig.pass(Duration.ofSeconds(quick ? 2 : 15));
            long warmMs = System.currentTimeMillis();
            // The fraction keeps the kill out of step with the heartbeats.
            rig.pass(Duration.ofSeconds(quick ? 2 : 10)
                    .plusMillis(ThreadLocalRandom.current().nextInt(250)));

            DrillWorkers.Hand victim = drillWorkers.busiest();
            output.progress("Killing %s, which holds %d."
                    .formatted(victim.id(), victim.account().heldCount()));
            DrillWorkers.Recovery recovery = drillWorkers.killAndRecover(victim);
            rig.pass(Duration.ofSeconds(1));

            output.progress("Checking the store and the survivors against the workers' journals.");
            Findings findings = drillWorkers.check(service.store()).andMissing(bulk.missingFrom(rig, service.store()));
            report(
                    service.workerTimeout(),
                    recovery,
                    stepsOf(recovery, service),
                    drillWorkers.ledger().changes(),
                    warmMs,
                    findings);
            if (findings.isSound()) return 0;
            output.progress("The logs and the data are in " + rig.keep());
            return 1;
        }
    }

    /** The seconds from the kill to each step. */
    private static Map<String, Double> stepsOf(DrillWorkers.Recovery recovery, ServiceProcess service) {
        List<JsonNode> events = new ServiceClient(service.url(), service.adminToken())
                .get("/api/events")
                .findParents("kind");
        ToDoubleFunction<String> first = kind -> recovery.secondsUntil(events.stream()
                .filter(event -> event.path("kind").asText().equals(kind))
                .mapToLong(event -> event.path("at").asLong())
                .filter(atMs -> atMs >= recovery.killedMs())
                .min());
        Map<String, Double> steps = new LinkedHashMap<>();
        steps.put("declaredDead", first.applyAsDouble("death"));
        steps.put("fenced", first.applyAsDouble("fence"));
        steps.put("firstRestored", recovery.secondsUntil(recovery.firstArrivalMs()));
        steps.put("lastRestored", recovery.seconds());
        return steps;
    }

    private void report(
            Duration timeout,
            DrillWorkers.Recovery recovery,
            Map<String, Double> steps,
            List<Change> changes,
            long warmMs,
            Findings findings) {
        Samples waits = new Samples();
        changes.stream()
                .filter(change ->
                        change.isAcknowledged() && change.madeMs() >= warmMs && change.madeMs() <= recovery.killedMs())
                .forEach(change -> waits.add(TimeUnit.MILLISECONDS.toNanos(change.waitedMs())));
        long oldestLostMs = findings.lost().stream()
                .mapToLong(change -> recovery.killedMs() - change.madeMs())
                .reduce(0, Math::max);
        // What this one kill cost is luck. The window is the most that a kill at any moment could have cost.
        long lossWindowMs = Math.max(oldestLostMs, Math.round(waits.maxMs()));

        Map<String, Object> result = new LinkedHashMap<>();
        result.put("entities", entities);
        result.put("dormant", dormant);
        result.put("containers", containers);
        result.put("workers", workers);
        result.put("restored", recovery.entities());
        result.put("recoverySeconds", recovery.seconds());
        result.put("stepSeconds", steps);
        result.put("timeoutSeconds", timeout.toMillis() / 1e3);
        result.put("lossWindowMs", lossWindowMs);
        result.put("acknowledgedP50Ms", waits.percentileMs(0.5));
        result.put("acknowledgedP99Ms", waits.percentileMs(0.99));
        result.put("changes", changes.size());
        result.put("lostUnacknowledged", findings.lost().size() - findings.lostAcknowledged());
        result.put("oldestLostMs", oldestLostMs);
        output.result(findings.addTo(result), out -> {
            out.printf(
                    Locale.ROOT,
                    "Recovery     %.2f s for %d entities; declared dead after %.2f s, with a timeout of %d s%n",
                    recovery.seconds(),
                    recovery.entities(),
                    steps.get("declaredDead"),
                    timeout.toSeconds());
            out.printf(
                    Locale.ROOT,
                    "Loss window  %d ms; half of the changes were acknowledged within %.0f ms%n",
                    lossWindowMs,
                    waits.percentileMs(0.5));
            out.printf(
                    "This kill    lost %d of %d changes, the oldest made %d ms before it%n",
                    findings.lost().size(), changes.size(), oldestLostMs);
            findings.print(out);
        });
    }
}
