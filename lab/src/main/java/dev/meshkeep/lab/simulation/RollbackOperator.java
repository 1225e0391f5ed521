package dev.meshkeep.lab.simulation;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.ScannedIndex;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.rollback.Orders;
import dev.meshkeep.history.rollback.Planner;
import dev.meshkeep.history.rollback.RestorePoint;
import dev.meshkeep.history.rollback.Rollback;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.PartnerPolicy;
import dev.meshkeep.schemas.event.RollbackOrder;
import dev.meshkeep.testkit.internal.MemoryTool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Orders rollbacks during play. Their leaders crash, and are taken over both when dead and when merely slow. */
final class RollbackOperator {
    private static final long LOOK_EVERY_NANOS = 300_000_000;

    private final World world;
    private final VersionLog versionLog;
    private final RandomGenerator random;
    private final WorldReader reader;
    private final Supplier<MemoryTool> tools;
    private final Map<RollbackOrder, Job> unfinished = new LinkedHashMap<>();

    private static final class Job {
        final VersionLog.Moment moment;
        int leaders;

        Job(VersionLog.Moment moment) {
            this.moment = moment;
        }
    }

    RollbackOperator(World world, WorldReader reader, Supplier<MemoryTool> tools) {
        this.world = world;
        this.reader = reader;
        this.tools = tools;
        versionLog = world.store.tools.versionLog;
        random = world.random;
    }

    void start() {
        world.timeline.every(LOOK_EVERY_NANOS, () -> {
            if (world.playing && unfinished.isEmpty() && world.store.isSettled() && random.nextInt(3) == 0)
                versionLog.keep(world.mesh.storeService().records());
            if (world.playing && !versionLog.moments.isEmpty() && random.nextInt(unfinished.isEmpty() ? 5 : 60) == 0)
                order();
            unfinished.forEach((order, job) -> {
                if (job.leaders == 0 || (world.playing && random.nextInt(20) == 0)) lead(order, job);
            });
            return true;
        });
    }

    boolean areFinished() {
        return unfinished.isEmpty();
    }

    private void order() {
        VersionLog.Moment moment = world.any(versionLog.moments);
        List<String> things = moment.rows().stream()
                .map(Row::key)
                .filter(key -> !key.startsWith("seed:") && !MessageRecords.isKey(key))
                .toList();
        Selection selection = switch (things.isEmpty() ? 0 : random.nextInt(6)) {
            case 0, 1, 2 -> Selection.of(null, world.any(World.CONTAINERS), null);
            case 3, 4 -> Selection.of(world.any(things), null, null);
            default -> Selection.of(null, null, "");
        };
        PartnerPolicy partners = random.nextInt(3) == 0 ? PartnerPolicy.REFUSE : PartnerPolicy.INCLUDE;
        RollbackOrder order =
                Orders.of(world.newId(), selection, moment.time(), partners, "operator", versionLog.tick());
        world.store.tools.ordered(order);
        world.mesh.broker().order(new Order(Orders.keyOf(order), order));
        unfinished.put(order, new Job(moment));
    }

    private void lead(RollbackOrder order, Job job) {
        MemoryTool tool = tools.get();
        Selection selection = Orders.selectionOf(order);
        Planner planner = new Planner(
                selection,
                order.getPartners(),
                new RestorePoint(new ScannedIndex(job.moment, selection), versionLog, true),
                reader);
        Rollback rollback = new Rollback(
                order, tool.sender(), world.mesh.broker().partitions(), () -> planner, () -> versionLog.applied(order));
        AtomicBoolean leads = new AtomicBoolean(true);
        Runnable ends = () -> {
            if (leads.getAndSet(false)) job.leaders--;
        };
        job.leaders++;
        tool.run(
                () -> Rollback.look(order).then(state -> rollback.takeOverFrom(state.getLeader())),
                outcome -> {
                    ends.run();
                    if (outcome.applied()) world.store.tools.rolledBack(order);
                    if (unfinished.remove(order) != null)
                        world.mesh.broker().order(new Order(Orders.keyOf(order), null));
                    world.meet(
                            !outcome.applied()
                                    ? HardCase.ROLLBACK_REFUSED
                                    : outcome.plan().isEmpty()
                                            ? HardCase.ROLLBACK_FINISHED_BY_A_SUCCESSOR
                                            : HardCase.ROLLBACK);
                },
                failure -> {
                    if (!(failure instanceof UnavailableException)) throw failure;
                    ends.run();
                });
        if (world.playing && random.nextInt(3) == 0) {
            world.timeline.after(random.nextLong(1_500_000_000), () -> {
                tool.crash();
                ends.run();
            });
        }
    }
}
