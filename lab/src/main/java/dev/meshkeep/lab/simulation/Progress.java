package dev.meshkeep.lab.simulation;

import dev.meshkeep.lab.simulation.StoreChecks.Known;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What must be true of a mesh some time after its faults have stopped. */
final class Progress {
    private final World world;
    private final List<Server> servers;
    private final List<String> lacking = new ArrayList<>();

    private Progress(World world) {
        this.world = world;
        this.servers = world.living();
    }

    /** What is still wrong. */
    static List<String> lacking(World world) {
        Progress progress = new Progress(world);
        progress.need(progress.servers.size() >= World.WORKER_IDS.size(), "a worker", "has just died");
        progress.servers.forEach(progress::checkServer);
        world.mesh.broker().assigned(Lease.class).forEach(progress::checkLease);
        world.store.all().forEach(progress::checkRecord);
        world.store.messages.lacking(key -> progress.holderOf(key).isPresent()).forEach(progress.lacking::add);
        return progress.lacking;
    }

    private void checkServer(Server server) {
        Worker worker = server.worker;
        need(worker.health().isMember(), worker.id(), "is no member");
        lacking.addAll(server.watch.differences());
        need(server.awaited.isEmpty(), worker.id(), "waits for a result");
        for (Thing thing : server.things) {
            if (!worker.holds(thing)) {
                need(false, worker.id(), "was not told that a thing left");
                continue;
            }
            String key = worker.keyOf(thing);
            Known known = world.store.known(key);
            boolean saved = known != null
                    && known.facts().equals(thing.facts())
                    && known.record().getHolder() == server.host.incarnation();
            need(saved || thing.fleeting, key, "is not saved as it is");
            Lease lease = world.mesh.broker().lease(worker.placeOf(thing).containerId());
            boolean mayBeAway = key.startsWith("bank")
                    || key.startsWith("player")
                    || key.startsWith("guest")
                    || isBound(worker, thing);
            need(
                    mayBeAway || lease == null || isParked(lease) || lease.getOwner() == server.host.incarnation(),
                    key,
                    "is on the wrong worker");
            String carrier = worker.placeOf(thing).carrierKey();
            boolean apart = !carrier.isEmpty()
                    && worker.find(carrier).isEmpty()
                    && holderOf(carrier).isPresent();
            need(!apart, key, "has not followed its carrier");
        }
    }

    private static boolean isBound(Worker worker, Object thing) {
        return worker.groupOf(thing) != 0 || worker.ridersOf(thing).stream().anyMatch(rider -> isBound(worker, rider));
    }

    private void checkLease(Lease lease) {
        if (isParked(lease)) return;
        String id = lease.getContainer().getId();
        List<Container> copies = servers.stream()
                .flatMap(server -> server.worker.container(id).stream())
                .toList();
        need(copies.size() == 1 && copies.get(0).isReady(), id, "is not ready on exactly one worker");
        need(
                servers.stream().anyMatch(server -> server.checks.hasNewestLease(id)),
                id,
                "was not claimed under its newest lease");
    }

    private void checkRecord(String key, Known known) {
        EntityRecord record = known.record();
        if (record.getChange() == Change.DELETED) return;
        boolean held = record.getHolder() != 0 && world.store.fencedAtNanos(key, record.getHolder()) == null;
        long copies = servers.stream()
                .filter(server -> server.worker.find(key).isPresent())
                .count();
        need(
                copies == (held ? 1 : 0),
                key,
                held ? "has a holder, and is not alive on exactly one worker" : "is alive without being held");
        long claimEpoch = claimEpochOf(record.getEntity().getLocation());
        boolean due =
                Places.isRestorable(record.getEntity()) && claimEpoch != 0 && claimEpoch != record.getUnloadedUnder();
        need(held || !due, key, "has not come back");
    }

    /** The epoch under which a place is simulated, or 0. */
    private long claimEpochOf(Location at) {
        if (at.getCarrier().isEmpty()) {
            Lease lease = world.mesh.broker().lease(at.getContainer());
            return lease == null || isParked(lease) ? 0 : lease.getEpoch();
        }
        Known carrier = world.store.known(at.getCarrier());
        return carrier == null || holderOf(at.getCarrier()).isEmpty()
                ? 0
                : carrier.record().getEpoch();
    }

    private boolean isParked(Lease lease) {
        return world.mesh
                .broker()
                .assigned(Parked.class)
                .anyMatch(parked ->
                        parked.getContainer().equals(lease.getContainer().getId()));
    }

    private Optional<Server> holderOf(String key) {
        return servers.stream()
                .filter(server -> server.worker.find(key).isPresent())
                .findFirst();
    }

    private void need(boolean holds, String subject, String otherwise) {
        if (!holds) lacking.add(subject + " " + otherwise);
    }
}
