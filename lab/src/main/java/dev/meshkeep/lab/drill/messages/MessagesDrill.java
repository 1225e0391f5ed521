package dev.meshkeep.lab.drill.messages;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.FaultPlan;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.MessageCounts;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code meshkeep drill messages}. */
@Command(
        name = "messages",
        description =
                "Ship goods by message and repeat a shop's orders while workers and the service are killed and paused.")
public final class MessagesDrill implements Callable<Integer> {
    private static final List<String> WORKERS = List.of("w1", "w2", "w3");

    @Mixin
    private Output output;

    @Mixin
    private FaultPlan plan;

    private final Map<String, Child> workers = new TreeMap<>();
    private final Map<String, Long> storedAtMs = new ConcurrentHashMap<>();

    @Override
    public Integer call() {
        List<FaultPlan.Kind> faults = plan.kinds();
        try (Rig rig = new Rig()) {
            output.progress("Starting the service and 3 workers. The seed is %d.".formatted(plan.seed()));
            ServiceProcess service = rig.service("service", Map.of()).awaitReady();
            WORKERS.forEach(id -> start(rig, service, id));
            awaitWork(rig);
            MeshConfig config = MeshConfig.load(service.folder().adminProperties());
            try (Requester requester = Requester.open(config)) {
                Shop shop = new Shop(requester);
                CompletableFuture<Void> shopping = rig.inThread(shop::run);
                Random random = new Random(plan.seed());
                for (int i = 0; i < faults.size(); i++) {
                    rig.pass(Duration.ofMillis(200 + random.nextInt(600)));
                    output.progress("%d/%d %s"
                            .formatted(i + 1, faults.size(), faults.get(i).label()));
                    strike(rig, service, faults.get(i), random);
                    awaitWork(rig);
                }
                shop.close();
                rig.await("the last order", shopping::isDone);
                long deadLetters = settle(rig, requester);
                return report(rig, faults.size(), shop, deadLetters, rig.read(() -> new Stocktaking(service.store())));
            }
        }
    }

    private void strike(Rig rig, ServiceProcess service, FaultPlan.Kind kind, Random random) {
        String id = WORKERS.get(random.nextInt(WORKERS.size()));
        Child worker = requireNonNull(workers.get(id));
        if (kind == FaultPlan.Kind.KILL_WORKER || kind == FaultPlan.Kind.RESTART_WORKER) {
            worker.kill();
            if (kind == FaultPlan.Kind.KILL_WORKER) rig.pass(service.workerTimeout());
            start(rig, service, id);
        } else {
            kind.strike(rig, service, worker, random);
        }
    }

    private void start(Rig rig, ServiceProcess service, String id) {
        List<String> arguments = List.of(service.folder().clientProperties().toString(), id);
        workers.put(id, rig.launch(id, Rig.SMALL_JVM, DepotWorker.class, arguments, line -> {
            if (line.matches("\\d+")) storedAtMs.put(id, Long.parseLong(line));
        }));
    }

    private void awaitWork(Rig rig) {
        long sinceMs = System.currentTimeMillis() + 300;
        rig.await(
                "every worker to handle messages",
                () -> WORKERS.stream().allMatch(id -> storedAtMs.getOrDefault(id, 0L) > sinceMs));
    }

    /** Loads every player, retries any dead letter, and waits until no message is left. Gives the number of retries. */
    private long settle(Rig rig, Requester requester) {
        output.progress("Waiting for the last messages, and counting the goods.");
        workers.values().forEach(worker -> worker.tell(DepotWorker.REST));
        long retried = 0;
        MessageCounts none = new MessageCounts(0L, 0L, 0L, 0L);
        long endNanos = System.nanoTime() + Rig.PATIENCE.toNanos();
        // Partitions are counted one by one, so a message may slip past one count.
        for (int empty = 0; empty < 3; ) {
            if (System.nanoTime() - endNanos > 0)
                throw new UserError("messages still wait; the logs are in " + rig.keep());
            requireNonNull(workers.get(WORKERS.get(0))).tell(DepotWorker.GATHER);
            rig.pass(Duration.ofMillis(500));
            MessageCounts counts = rig.read(() -> Procedures.run(Messages.counts(requester.partitions()), requester));
            empty = counts.equals(none) ? empty + 1 : 0;
            for (int partition = 0; counts.getDead() > 0 && partition < requester.partitions(); partition++) {
                for (StoredMessage dead : Procedures.run(Messages.deadLetters(partition, ""), requester)
                        .getMessages()) {
                    Procedures.run(
                            Messages.retry(
                                    dead.getMessage().getTo(), dead.getMessage().getId(), "drill"),
                            requester);
                    retried++;
                }
            }
        }
        return retried;
    }

    private int report(Rig rig, int faults, Shop shop, long deadLetters, Stocktaking stock) {
        Map<String, Long> wrong = new LinkedHashMap<>();
        wrong.put("lost", stock.lost(shop.orders()));
        wrong.put("duplicates", stock.duplicates());
        wrong.put("outOfOrder", stock.sum("outOfOrder"));
        wrong.put("earlyTimers", stock.sum("early"));
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("seed", plan.seed());
        result.put("faults", faults);
        result.put("messages", stock.sum("sent"));
        result.put("timers", stock.sum("timers"));
        result.put("returned", stock.sum("returned"));
        result.put("deadLettersRetried", deadLetters);
        result.put("orders", shop.orders());
        result.put("orderAttempts", shop.attempts());
        result.putAll(wrong);
        output.result(result, out -> result.forEach((name, figure) -> out.println(name + ": " + figure)));
        if (wrong.values().stream().allMatch(count -> count == 0)) return 0;
        output.progress("The logs and the data are in " + rig.keep());
        return 1;
    }
}
