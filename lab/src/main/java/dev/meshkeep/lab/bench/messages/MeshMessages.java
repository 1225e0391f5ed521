package dev.meshkeep.lab.bench.messages;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.Rate;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityKey;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Meshkeep as {@code start} runs it by default, in a process of its own, and two workers in this one. */
final class MeshMessages implements AutoCloseable {
    /** @param lateP99Ms from a timer's due time until its handler's save is stored */
    record Timers(int waiting, double idleCpuPercent, double cpuPercent, double lateP50Ms, double lateP99Ms) {}

    private static final int SAVES_PER_SECOND = 10_000;
    private static final int PROBES_PER_SECOND = 200;
    private static final int TIMERS_PER_SAVE = 1_000;

    /** The messages are under way in so many parts, so that workers, broker and store can be busy at once. */
    private static final int PARTS = 4;

    /** Between polls: as a server's frames for a rate, and as one that waits on its network between them for a latency. */
    private static final Duration FRAME = Duration.ofMillis(8);

    private static final Duration MOMENT = Duration.ofNanos(500_000);

    private final Rig rig;
    private final ServiceProcess service;
    private final List<Branch> branches;
    private final List<CompletableFuture<Void>> threads;
    private final AtomicInteger inFlight = new AtomicInteger();
    private volatile Meter meter = new Meter();

    MeshMessages(Rig rig) {
        this.rig = rig;
        service = rig.service("service", Map.of()).awaitReady();
        branches = IntStream.range(0, 2)
                .mapToObj(side -> new Branch(service.folder().clientProperties(), side, this::stored))
                .toList();
        threads = branches.stream().map(branch -> rig.inThread(branch::run)).toList();
        branches.forEach(branch -> await("the accounts", branch.openAccounts()));
    }

    Meter.Result transfers(int maxInFlight, Duration warmUp, Duration spell) {
        Meter.Result result = measure(warmUp, spell, FRAME, branch -> keepUp(maxInFlight, branch::transfer));
        checkTotal();
        return result;
    }

    /** One worker sends to one account of the other. */
    Meter.Result hot(int maxInFlight, Duration spell) {
        Runnable send = () ->
                branches.get(0).mesh.send(Account.key(1), Account.CREDIT, new Account.Credit(0, System.nanoTime()));
        return measure(spell.dividedBy(2), spell, FRAME, branch -> {
            if (branch.isFirst()) keepUp(maxInFlight, send);
        });
    }

    /** Single transfers, or else messages without a sender, while the workers save steadily at 60 frames a second. */
    Meter.Result underSaves(boolean atomic, Duration spell) {
        Map<Branch, Runnable> loads = new HashMap<>();
        for (Branch branch : branches) {
            Rate frames = new Rate();
            Rate saves = new Rate();
            Rate probes = new Rate();
            int[] next = {0};
            Runnable save = () -> {
                Account account = branch.accounts.get(next[0]++ % branch.accounts.size());
                account.visits++;
                branch.mesh.dirty(account);
            };
            Runnable probe = () -> {
                inFlight.incrementAndGet();
                if (atomic) branch.transfer();
                else branch.mesh.send(branch.anyOfTheOther(), Account.CREDIT, new Account.Credit(0, System.nanoTime()));
            };
            loads.put(branch, () -> {
                frames.run(Frames.PER_SECOND, () -> saves.run(SAVES_PER_SECOND / 2.0, save));
                probes.run(PROBES_PER_SECOND / 2.0, probe);
            });
        }
        return measure(
                spell.dividedBy(2),
                spell,
                MOMENT,
                branch -> requireNonNull(loads.get(branch)).run());
    }

    /** How often each worker gets the same two keys, and saves them, in a second. */
    List<Long> contention(Duration spell) {
        AtomicBoolean going = new AtomicBoolean(true);
        branches.forEach(branch -> branch.repeat(idle -> {}, MOMENT));
        List<AtomicLong> commits = List.of(new AtomicLong(), new AtomicLong());
        for (int side = 0; side < 2; side++) {
            Branch branch = branches.get(side);
            AtomicLong own = commits.get(side);
            List<EntityKey<Account>> keys = List.of(branch.vault.key("" + side), branch.vault.key("" + (1 - side)));
            branch.mesh.executor().execute(() -> contend(branch.mesh, keys, own, going));
        }
        rig.pass(spell);
        going.set(false);
        branches.forEach(Branch::rest);
        return commits.stream().map(own -> own.get() * 1_000 / spell.toMillis()).toList();
    }

    Timers timers(int count, Duration spell) {
        double idle = cpuPercentAtRest(spell);
        Branch branch = branches.get(0);
        for (int made = 0; made < count; made += 10 * TIMERS_PER_SAVE) {
            Stream.generate(() -> branch.mesh.submit(worker -> worker.together("schedule", List.of(), tx -> {
                        for (int i = 0; i < TIMERS_PER_SAVE; i++) {
                            Duration delay = Duration.ofDays(1).plusMillis(branch.random.nextLong(2_000_000_000));
                            tx.sendAfter(delay, branch.anyOfTheOther(), Account.CREDIT, new Account.Credit(0, 0));
                        }
                    })))
                    .limit(10)
                    .toList()
                    .forEach(saved -> await("the timers", saved));
        }
        double busy = cpuPercentAtRest(spell);
        Rate soon = new Rate();
        Meter.Result late = measure(Duration.ofSeconds(1), spell, MOMENT, one -> {
            if (one.isFirst()) soon.run(50, () -> scheduleSoon(one));
        });
        return new Timers(count, idle, busy, late.medianMs(), late.p99Ms());
    }

    private void scheduleSoon(Branch branch) {
        Duration delay = Duration.ofMillis(branch.random.nextLong(200, 800));
        Instant due = Instant.now().plus(delay);
        Account.Credit credit = new Account.Credit(0, System.nanoTime() + delay.toNanos());
        inFlight.incrementAndGet();
        branch.mesh.together(
                "schedule", List.of(), tx -> tx.sendAt(due, branch.anyOfTheOther(), Account.CREDIT, credit));
    }

    /** Of one core, once the service has had as long again to finish its compactions. */
    private double cpuPercentAtRest(Duration spell) {
        rig.pass(spell);
        double before = Usage.of(service).cpuSeconds();
        rig.pass(spell);
        return Meter.round(1e5 * (Usage.of(service).cpuSeconds() - before) / spell.toMillis());
    }

    private static void contend(Worker mesh, List<EntityKey<Account>> keys, AtomicLong commits, AtomicBoolean going) {
        if (!going.get()) return;
        mesh.<Account>claimAll(keys)
                .then(both -> mesh.together("move", both, tx -> both.forEach(one -> one.visits++))
                        .then(saved -> {
                            commits.incrementAndGet();
                            contend(mesh, keys, commits, going);
                        }));
    }

    private void keepUp(int maxInFlight, Runnable send) {
        int part = Math.max(1, maxInFlight / PARTS);
        if (inFlight.get() + part > maxInFlight) return;
        inFlight.addAndGet(part);
        for (int i = 0; i < part; i++) send.run();
    }

    private Meter.Result measure(Duration warmUp, Duration spell, Duration pause, Consumer<Branch> step) {
        meter = new Meter();
        branches.forEach(branch -> branch.repeat(step, pause));
        Meter.Result result = meter.measure(warmUp, spell, service, () -> rig.pass(Duration.ofMillis(100)));
        branches.forEach(Branch::rest);
        branches.forEach(branch -> await("the last saves", branch.mesh.submit(Worker::flush)));
        rig.await("the last messages", () -> inFlight.get() == 0);
        return result;
    }

    private void stored(Account.Credit credit) {
        if (System.nanoTime() - credit.sinceNanos() < 0) throw new AssertionError("a timer was early");
        meter.committed(1, credit.sinceNanos());
        inFlight.decrementAndGet();
    }

    private void checkTotal() {
        LongAdder total = new LongAdder();
        service.store().forEach(Filter.ALL.ofType("account"), entity -> {
            byte[] state = StateBlob.bytesOf(entity.record().getEntity().getState());
            total.add(Codecs.LONG.decode(requireNonNull(StateBlob.parse(state).get("balance"))));
        });
        if (total.sum() != 0)
            throw new UserError("Meshkeep's accounts add up to %d, and not to 0".formatted(total.sum()));
    }

    private void await(String what, CompletableFuture<?> result) {
        rig.await(what, result::isDone);
        result.join();
    }

    @Override
    public void close() {
        branches.forEach(Branch::stop);
        threads.forEach(thread -> thread.exceptionally(reportedAlready -> null).join());
        service.process().kill();
    }
}
