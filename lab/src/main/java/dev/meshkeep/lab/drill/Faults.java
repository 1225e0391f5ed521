package dev.meshkeep.lab.drill;

import dev.meshkeep.lab.drill.ledger.Account;
import dev.meshkeep.lab.drill.ledger.Change;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.rig.FaultPlan.Kind;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Kills and pauses the processes of a mesh, one after another. */
final class Faults {

    /** One fault, until the mesh worked again. The victim is null if it was the service or the sidecar. */
    record Fault(Kind kind, @Nullable Account victim, long fromMs, long untilMs) {
        /** The longest that a change waited, of those that other workers made meanwhile. */
        long longestWaitMs(List<Change> changes) {
            return changes.stream()
                    .filter(change -> change.isAcknowledged() && !change.by().equals(victim))
                    .filter(change -> change.madeMs() >= fromMs && change.acknowledgedMs() <= untilMs)
                    .mapToLong(Change::waitedMs)
                    .reduce(0, Math::max);
        }
    }

    private final Rig rig;
    private final ServiceProcess service;
    private final DrillWorkers drillWorkers;
    private final Random random;

    Faults(Rig rig, ServiceProcess service, DrillWorkers drillWorkers, Random random) {
        this.rig = rig;
        this.service = service;
        this.drillWorkers = drillWorkers;
        this.random = random;
    }

    List<Fault> inflict(List<Kind> kinds, Consumer<String> progress) {
        List<Fault> done = new ArrayList<>();
        for (Kind kind : kinds) {
            rig.pass(Duration.ofMillis(200 + random.nextInt(600)));
            // A worker that has just joined has nothing to lose.
            List<DrillWorkers.Hand> hands = drillWorkers.running().stream()
                    .filter(hand -> hand.account().heldCount() > 1)
                    .toList();
            DrillWorkers.Hand hand = hands.isEmpty() ? drillWorkers.busiest() : hands.get(random.nextInt(hands.size()));
            boolean onService = kind == Kind.KILL_SERVICE || kind == Kind.FREEZE_SERVICE || kind.isOnSidecar();
            progress.accept("%d/%d %s %s"
                    .formatted(done.size() + 1, kinds.size(), kind.label(), onService ? "" : hand.id())
                    .strip());

            long fromMs = System.currentTimeMillis();
            strike(kind, hand);
            long struckMs = System.currentTimeMillis();
            rig.await("trades to go on", () -> isWorkingSince(struckMs));
            done.add(new Fault(kind, onService ? null : hand.account(), fromMs, System.currentTimeMillis()));
            unparkAll(progress);
        }
        return done;
    }

    /** Kills that follow each other this closely can look like one container's doing. An operator would do the same. */
    private void unparkAll(Consumer<String> progress) {
        ServiceClient client = new ServiceClient(service.url(), service.adminToken());
        for (String id : rig.read(() -> client.get("/api/state")).path("parked").findValuesAsText("container")) {
            progress.accept("unparking " + id);
            client.post("/api/containers/unpark", Map.of("containerId", id));
        }
    }

    private void strike(Kind kind, DrillWorkers.Hand hand) {

        switch (kind) {
            case KILL_WORKER -> {
                drillWorkers.killAndRecover(hand);
                drillWorkers.start(hand.id());
            }
            case RESTART_WORKER -> drillWorkers.start(hand.id());
            case KILL_SIDECAR -> drillWorkers.sidecar().restart();
            case FREEZE_SIDECAR ->
                kind.strike(rig, service, drillWorkers.sidecar().process(), random);
            default -> kind.strike(rig, service, hand.process(), random);
        }
    }

    /** Whether every worker is a member, and those with entities have had a later change acknowledged. */
    private boolean isWorkingSince(long sinceMs) {
        return drillWorkers.running().stream()
                .map(DrillWorkers.Hand::account)
                .allMatch(account -> account.isMember()
                        && (account.heldCount() <= 1 || account.newestAcknowledgedMadeMs() > sinceMs));
    }
}
