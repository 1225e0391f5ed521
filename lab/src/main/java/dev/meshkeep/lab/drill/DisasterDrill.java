package dev.meshkeep.lab.drill;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.drill.ledger.Account;
import dev.meshkeep.lab.drill.ledger.Change;
import dev.meshkeep.lab.drill.ledger.Checker;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Commands;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep drill disaster}. */
@Command(
        name = "disaster",
        description =
                "Destroy a throwaway mesh's Kafka twice, and restore the world from a snapshot and from PostgreSQL.")
final class DisasterDrill implements Callable<Integer> {
    private static final int CONTAINERS = 20;
    private static final int WORKERS = 2;
    private static final int TRADES_PER_SECOND = 100;
    private static final int MOVES_PER_SECOND = 10;

    @Mixin
    private Output output;

    @Option(
            names = "--entities",
            paramLabel = "N",
            description = "Entities of 350 bytes, each with one item. Default: 10000, or 1000 with --quick.")
    private @Nullable Integer entities;

    @Option(names = "--quick", description = "Play for 2 s between the steps, in place of 10 s.")
    private boolean quick;

    /** What one restore cost and found. */
    record Restore(
            String from,
            long restored,
            double restoreSeconds,
            double lostSeconds,
            long lostAcknowledged,
            long survivorsTurnedAway,
            long staleWritesAccepted,
            int duplicates,
            int missing,
            int mismatched,
            List<String> violations) {
        boolean isSound() {
            return staleWritesAccepted + duplicates + missing + mismatched == 0 && survivorsTurnedAway == WORKERS;
        }
    }

    @Override
    public Integer call() throws IOException {
        Workload workload = new Workload(
                CONTAINERS,
                Objects.requireNonNullElse(entities, quick ? 1_000 : 10_000),
                0.1,
                TRADES_PER_SECOND,
                MOVES_PER_SECOND);
        try (Rig rig = new Rig();
                PostgresServer postgres = PostgresServer.start(Map.of())) {
            output.progress("Starting the service, PostgreSQL and %d workers that trade.".formatted(WORKERS));
            Scene scene = new Scene(rig, workload, postgres.createDatabase());
            List<Restore> restores = List.of(scene.throughSnapshot(), scene.throughPostgres());
            boolean sound = restores.stream().allMatch(Restore::isSound);
            output.result(
                    Map.of("entities", workload.entities(), "passed", sound, "restores", restores),
                    out -> print(restores, sound, out));
            if (!sound) output.progress("The logs and the data are in " + rig.keep());
            return sound ? 0 : 1;
        }
    }

    private static void print(List<Restore> restores, boolean sound, PrintWriter out) {
        Table table =
                new Table("FROM", "RESTORED", "TOOK", "PLAY LOST", "SAVES LOST", "STALE WRITES", "DOUBLED", "MISSING");
        for (Restore it : restores) {
            table.row(
                    it.from(),
                    it.restored(),
                    it.restoreSeconds() + " s",
                    it.lostSeconds() + " s",
                    it.lostAcknowledged(),
                    it.staleWritesAccepted(),
                    it.duplicates(),
                    it.missing());
        }
        table.print(out);
        restores.forEach(restore -> restore.violations().forEach(out::println));
        out.println(sound ? "Passed: every item is there once, and no survivor wrote its old state." : "FAILED");
    }

    /** One mesh, whose workers live through everything. */
    private final class Scene {
        private final Rig rig;
        private final Workload workload;
        private final String database;
        private final Map<String, String> settings;
        private final Commands commands;
        private final DrillWorkers drillWorkers;
        private ServiceProcess service;
        private Set<Long> lostBefore = Set.of();

        Scene(Rig rig, Workload workload, String database) {
            this.rig = rig;
            this.workload = workload;
            this.database = database;
            settings = Map.of(
                    "world",
                    workload.writeWorld(rig),
                    "database",
                    database,
                    "port",
                    Integer.toString(Loopback.freePort()),
                    "kafka-port",
                    Integer.toString(Loopback.freePort()));
            service = start("streams,orchestrator,postgres");
            commands = new Commands(rig, service.folder());
            drillWorkers = new DrillWorkers(rig, service.folder().clientProperties(), workload).muster(WORKERS);
        }

        Restore throughSnapshot() throws IOException {
            play();
            String file = commands.run("snapshot").path("file").asText();
            play();
            return destroyAndRestore("snapshot", file);
        }

        Restore throughPostgres() throws IOException {
            commands.run("postgres", "rebuild", "--yes");
            ServiceClient client = new ServiceClient(service.url(), service.adminToken());
            rig.await(
                    "PostgreSQL to be rebuilt",
                    () -> client.get("/api/tools/status")
                            .at("/postgres/state")
                            .asText()
                            .equals("following"));
            play();
            return destroyAndRestore("postgres", database);
        }

        private Restore destroyAndRestore(String from, String source) throws IOException {
            output.progress("Destroying Kafka's data, and restoring from %s.".formatted(from));
            long disasterMs = System.currentTimeMillis();
            service.process().kill();
            List<DrillWorkers.Hand> survivors = drillWorkers.running();
            Map<Account, Integer> deaths = survivors.stream()
                    .collect(Collectors.toMap(
                            DrillWorkers.Hand::account, hand -> hand.account().deaths()));
            // Held back until the world is there again, when their old state could do the most harm.
            survivors.forEach(hand -> hand.process().pause());
            Utils.delete(service.folder().kafka().toFile());
            Utils.delete(service.folder().state().toFile());

            // Without an orchestrator no worker is admitted, so none seeds the empty world.
            service = start("streams,postgres");
            JsonNode imported = commands.run("import", source);
            long restoredMs = System.currentTimeMillis();
            Set<Long> lost = lostStamps(Checker.check(
                    workload.entities(), drillWorkers.ledger().changes(), Piece.storedIn(service.store()), List.of()));
            service.process().stop();
            service = start("streams,orchestrator,postgres");

            output.progress("Letting the surviving workers loose on it.");
            survivors.forEach(hand -> hand.process().resume());
            LongSupplier turnedAway = () -> deaths.entrySet().stream()
                    .filter(before -> before.getKey().deaths() > before.getValue())
                    .count();
            rig.reaches(Rig.PATIENCE, () -> turnedAway.getAsLong() == WORKERS);
            Findings findings = drillWorkers.check(service.store());
            Set<Long> stillLost = lostStamps(findings);
            long lostAcknowledged = findings.lost().stream()
                    .filter(change -> change.isAcknowledged() && !lostBefore.contains(change.stamp()))
                    .count();
            lostBefore = stillLost;
            return new Restore(
                    from,
                    imported.path("stored").asLong(),
                    (restoredMs - disasterMs) / 1e3,
                    Math.max(0, disasterMs - imported.path("at").asLong()) / 1e3,
                    lostAcknowledged,
                    turnedAway.getAsLong(),
                    lost.stream().filter(stamp -> !stillLost.contains(stamp)).count(),
                    findings.duplicates(),
                    findings.missing(),
                    findings.mismatched(),
                    findings.duplicates() + findings.missing() + findings.mismatched() == 0
                            ? List.of()
                            : findings.examples());
        }

        private Set<Long> lostStamps(Findings findings) {
            return findings.lost().stream().map(Change::stamp).collect(Collectors.toSet());
        }

        private ServiceProcess start(String roles) {
            Map<String, String> all = new HashMap<>(settings);
            all.put("roles", roles);
            return rig.service("service", all).awaitReady();
        }

        private void play() {
            drillWorkers.play();
            rig.pass(Duration.ofSeconds(quick ? 2 : 10));
        }
    }
}
