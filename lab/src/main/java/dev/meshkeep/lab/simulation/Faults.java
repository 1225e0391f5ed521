package dev.meshkeep.lab.simulation;

import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.testkit.internal.Leader;
import dev.meshkeep.testkit.internal.MemoryMesh;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Crashes, pauses and cuts off the parts of a mesh, and moves its containers about. */
final class Faults {
    private final World world;
    private final MemoryMesh mesh;
    private final RandomGenerator random;
    private final List<Runnable> kinds;
    private final List<Runnable> repairs = new ArrayList<>();

    Faults(World world) {
        this.world = world;
        this.mesh = world.mesh;
        this.random = world.random;
        kinds = List.of(
                this::crashWorker,
                this::crashWorker,
                this::pauseWorker,
                this::pauseWorker,
                this::cutOffWorker,
                this::breakLink,
                this::stallLane,
                this::stallLane,
                this::stallLane,
                this::replaceWorker,
                this::stopWorker,
                this::pausePartition,
                this::pausePartition,
                this::crashStore,
                this::crashOrchestrator,
                this::pauseOrchestrator,
                this::stopBroker,
                this::moveContainer,
                this::moveContainer,
                this::moveContainerAndBack);
    }

    void start() {
        world.timeline.after(random.nextLong(1_500_000_000L), () -> {
            if (!world.playing) return;
            start();
            world.any(kinds).run();
        });
    }

    void heal() {
        world.delays.heal();
        while (!repairs.isEmpty()) repairs.remove(0).run();
    }

    private void crashWorker() {
        withServer(server -> {
            server.host.crash();
            repairLater(world::supervise);
        });
    }

    private void pauseWorker() {
        withServer(server -> {
            server.host.setPaused(true);
            repairLater(() -> server.host.setPaused(false));
        });
    }

    private void cutOffWorker() {
        withServer(server -> {
            server.host.setCutOff(true);
            repairLater(() -> server.host.setCutOff(false));
        });
    }

    private void stallLane() {
        withServer(server -> {
            server.host.stall(random.nextInt(mesh.broker().partitions()));
            repairLater(() -> server.host.stall(-1));
        });
    }

    private void breakLink() {
        withServer(server -> server.host.breakLink());
    }

    private void replaceWorker() {
        world.launch(world.any(World.WORKER_IDS));
    }

    private void stopWorker() {
        withServer(server -> {
            repairLater(world::supervise);
            if (random.nextBoolean() || !server.host.isRunning()) {
                server.worker.requestDrain();
            } else {
                server.shutDown();
            }
        });
    }

    private void pausePartition() {
        int partition = random.nextInt(mesh.broker().partitions());
        mesh.storeService().setPaused(partition, true);
        repairLater(() -> mesh.storeService().setPaused(partition, false));
    }

    private void crashStore() {
        mesh.storeService().crash();
        mesh.storeService().setPaused(true);
        repairLater(() -> mesh.storeService().setPaused(false));
    }

    private void crashOrchestrator() {
        mesh.leader().crash();
        repairLater(mesh::startOrchestrator);
    }

    private void pauseOrchestrator() {
        Leader paused = mesh.leader();
        paused.setPaused(true);
        if (random.nextBoolean()) repairLater(mesh::startOrchestrator);
        repairLater(() -> paused.setPaused(false));
    }

    private void stopBroker() {
        mesh.broker().setUp(false);
        repairLater(() -> mesh.broker().setUp(true));
    }

    private void moveContainer() {
        pin(world.any(World.CONTAINERS), world.any(World.WORKER_IDS));
    }

    private void moveContainerAndBack() {
        Lease lease = mesh.broker().lease(world.any(World.CONTAINERS));
        if (lease == null || lease.getOwner() == 0) return;
        String id = lease.getContainer().getId();
        // An owner that hears nothing meanwhile may find only the later lease in the compacted topic.
        List<Host> deaf = world.living().stream()
                .map(server -> server.host)
                .filter(host -> host.incarnation() == lease.getOwner() && random.nextBoolean())
                .toList();
        deaf.forEach(host -> host.setCutOff(true));
        String target = world.any(World.WORKER_IDS);
        pin(id, target);
        world.timeline.after(random.nextLong(300_000_000), () -> {
            // A move is never turned round, unless its target is gone.
            if (world.playing && !deaf.isEmpty()) world.launch(target);
            pin(id, lease.getWorker());
        });
        repairLater(() -> deaf.forEach(host -> host.setCutOff(false)));
    }

    private void pin(String container, String worker) {
        mesh.broker().order(Order.pin(container, worker));
    }

    private void withServer(Consumer<Server> fault) {
        if (!world.living().isEmpty()) fault.accept(world.any(world.living()));
    }

    /** Mostly soon, sometimes well after every timeout. */
    private void repairLater(Runnable repair) {
        repairs.add(repair);
        world.timeline.after(random.nextLong(random.nextBoolean() ? 800_000_000L : 5_000_000_000L), () -> {
            if (repairs.remove(repair)) repair.run();
        });
    }
}
