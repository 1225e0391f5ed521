package dev.meshkeep.lab.simulation;

import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.rule.Settings;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.RuleSettings;
import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.testkit.internal.Leader;
import dev.meshkeep.testkit.internal.MemoryMesh;
import dev.meshkeep.testkit.internal.MemoryTool;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Crashes, pauses and cuts off the parts of a mesh, and moves its containers about. */
final class Faults {
    /** No worker has so large a state. A tool's request with it is refused either way, but under a low limit for its size. */
    private static final Edit LARGE_EDIT = largeEdit();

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
                this::cutLifeline,
                this::restartProxy,
                this::stallLane,
                this::stallLane,
                this::stallLane,
                this::replaceWorker,
                this::stopWorker,
                this::pausePartition,
                this::pausePartition,
                this::crashStore,
                this::deposeStore,
                this::loseReplies,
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
            // Otherwise its whole machine is lost, and no kernel closes anything.
            if (random.nextInt(3) > 0) cutLifelineOf(server);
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

    private void cutLifeline() {
        withServer(this::cutLifelineOf);
    }

    private void restartProxy() {
        world.living().forEach(this::cutLifelineOf);
    }

    /** A leader that crashes takes its lifelines with it, and its successor hears nothing of that. */
    private void cutLifelineOf(Server server) {
        long incarnation = server.host.incarnation();
        world.lifelines.cut(incarnation);
        mesh.leader().cutLifeline(incarnation);
        repairLater(() -> {
            if (server.host.isConnected()) mesh.leader().openLifeline(incarnation);
        });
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
        repairLater(() -> {
            world.store.instances.restart();
            startWithAnotherLimit();
            mesh.storeService().setPaused(false);
        });
    }

    private void deposeStore() {
        world.store.instances.restart();
        long untilNanos = world.timeline.elapsedNanos() + random.nextLong(2_000_000_000L);
        world.timeline.every(random.nextLong(1, 200) * 1_000_000, () -> {
            world.store.instances.goOn();
            return world.timeline.elapsedNanos() < untilNanos;
        });
    }

    private void startWithAnotherLimit() {
        MemoryTool service = new MemoryTool(mesh);
        world.store.tools.senders.add(service.sender());
        RuleSettings settings = Settings.of(Limits.DEFAULT_MAX_STATE_BYTES * random.nextInt(1, 3));
        service.run(
                () -> Procedure.askEach(mesh.broker().partitions(), settings)
                        .then(set -> Procedure.after(
                                Duration.ofMillis(random.nextInt(8_000)),
                                () -> Procedure.ask(Procedure.Ask.of("large", LARGE_EDIT)))),
                answer -> Guarantee.ONE_WRITER.require(
                        answer instanceof Refused, "an edit of another version was stored"),
                failure -> {
                    throw failure;
                });
    }

    private static Edit largeEdit() {
        Entity entity = PoseRecords.blank(Motion.newBuilder().build());
        entity.setState(ByteBuffer.allocate(Limits.DEFAULT_MAX_STATE_BYTES + 1));
        return new Edit(entity, -1L, 7L, false, false, 0L, 0L, "", "", 0L);
    }

    private void loseReplies() {
        withServer(server -> server.host.loseReplies());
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
