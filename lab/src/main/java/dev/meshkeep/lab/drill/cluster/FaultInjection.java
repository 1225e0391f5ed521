package dev.meshkeep.lab.drill.cluster;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.lab.drill.ledger.Account;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One fault, from the strike until the cluster is whole again. */
final class FaultInjection {
    /** Longer than the workers' timeout, so that a wrong verdict of death has time to be given. */
    private static final Duration AFTERMATH = Duration.ofSeconds(4);

    /**
     * What a fault cost.
     *
     * @param seconds until every entity was alive on a healthy worker, each of those had a new save acknowledged, and a
     *     fresh read of all partitions came back
     * @param entitiesOnInstance the records that were active on the service instance that was struck, if one was
     * @param restored the entities of the worker that was struck, if one was
     * @param falseDeaths how often a worker that was not struck learned that it had been declared dead
     */
    record Outcome(Fault fault, double seconds, long entitiesOnInstance, int restored, int falseDeaths) {}

    private final Rig rig;
    private final Hosts hosts;
    private final Brokers brokers;
    private final Instances instances;
    private final DrillWorkers drillWorkers;
    private final Fault fault;
    private final int broker;
    private final ServiceProcess leader;
    private final DrillWorkers.Hand worker;

    /** @param telemetry the topic of the heartbeats, whose broker is the one to strike */
    FaultInjection(
            Rig rig,
            Hosts hosts,
            Brokers brokers,
            Instances instances,
            DrillWorkers drillWorkers,
            String telemetry,
            Fault fault) {
        this.hosts = hosts;
        this.rig = rig;
        this.brokers = brokers;
        this.instances = instances;
        this.drillWorkers = drillWorkers;
        this.fault = fault;
        broker = brokers.leaderOf(telemetry);
        leader = instances.leader();
        worker = drillWorkers.busiest();
    }

    Outcome deal(int entities) {
        List<Account> healthy = drillWorkers.running().stream()
                .filter(hand -> !fault.strikesWorker() || !hand.equals(worker))
                .map(DrillWorkers.Hand::account)
                .toList();
        int deathsBefore = deathsOf(healthy);
        long entitiesOnInstance = fault.strikesService() ? Instances.entitiesOn(leader) : 0;
        int restored = fault.strikesWorker() ? worker.account().heldCount() : 0;
        WorldReader store = instances.otherThan(leader).store();

        long struckNanos = System.nanoTime();
        if (fault.isPartition()) setPartitioned(true);
        else victims().forEach(fault.isPause() ? Child::pause : Child::kill);
        long struckMs = System.currentTimeMillis();
        rig.await(
                "the mesh to get over " + fault,
                () -> healthy.stream().allMatch(account -> account.newestAcknowledgedMadeMs() > struckMs)
                        && healthy.stream().mapToInt(Account::heldCount).sum() >= entities
                        && answers(store));
        double seconds = Math.round((System.nanoTime() - struckNanos) / 1e7) / 100.0;
        rig.pass(AFTERMATH);

        heal();
        return new Outcome(fault, seconds, entitiesOnInstance, restored, deathsOf(healthy) - deathsBefore);
    }

    private List<Child> victims() {
        List<Child> victims = new ArrayList<>();
        if (fault.strikesService()) victims.add(leader.process());
        if (fault.strikesWorker()) victims.add(worker.process());
        if (fault.strikesBroker()) victims.add(brokers.process(broker));
        return victims;
    }

    private void setPartitioned(boolean apart) {
        victims().forEach(victim -> hosts.setPartitioned(victim.name(), Brokers.name(broker), apart));
    }

    private void heal() {
        if (fault.isPartition()) {
            setPartitioned(false);
        } else if (fault.isPause()) {
            victims().forEach(Child::resume);
        } else {
            if (fault.strikesBroker()) brokers.start(broker);
            if (fault.strikesService()) leader.restart().awaitReady();
            if (fault.strikesWorker()) drillWorkers.start(worker.id());
        }
        if (fault.strikesBroker()) brokers.awaitWhole();
        instances.awaitConnected();
        long healedMs = System.currentTimeMillis();
        rig.await(
                "every worker to save again after " + fault,
                () -> drillWorkers.running().stream()
                        .allMatch(hand -> hand.account().newestAcknowledgedMadeMs() > healedMs));
    }

    private static boolean answers(WorldReader store) {
        try {
            store.inContainers(List.of(Workload.containerId(0)));
            return true;
        } catch (UnavailableException notYet) {
            return false;
        }
    }

    private static int deathsOf(List<Account> accounts) {
        return accounts.stream().mapToInt(Account::deaths).sum();
    }
}
