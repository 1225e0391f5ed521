package dev.meshkeep.lab.bench.trades;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Meshkeep as {@code start} runs it by default, in a process of its own, and one worker in this one with every account. */
final class MeshBank implements Bank {
    private static final class Account {
        long balance = OPENING_BALANCE;
        byte[] data = new byte[ACCOUNT_BYTES];
    }

    private static final EntityType<Account> ACCOUNT = EntityType.inWorld("account", Account::new)
            .field("balance", Codecs.LONG, account -> account.balance, (account, balance) -> account.balance = balance)
            .field("data", Codecs.BYTES, account -> account.data, (account, data) -> account.data = data)
            .build();
    private static final Traffic WORLD = Traffic.uniform(ACCOUNTS);
    private static final Duration BUDGET = Duration.ofSeconds(1);
    private static final long IDLE_NANOS = 500_000;
    /** The transfers are under way in so many parts, so that worker, broker and store can be busy at once. */
    private static final int PARTS = 4;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Account[] accounts = new Account[ACCOUNTS];
    private final Map<String, Container> ready = new HashMap<>();
    private final Rig rig;
    private final ServiceProcess service;
    private final Worker mesh;
    private final int maxInFlight;
    private int inFlight;
    private long transfers;
    private boolean warm;

    MeshBank(Rig rig, int maxInFlight) {
        this.rig = rig;
        this.maxInFlight = maxInFlight;
        service = rig.service("service", WORLD.settings(rig)).awaitReady();
        mesh = Worker.builder(service.folder().clientProperties())
                .id("bench")
                .types(ACCOUNT)
                .listener(new WorkerListener() {
                    @Override
                    public void onContainerReady(Container container) {
                        ready.put(container.id(), container);
                    }

                    @Override
                    public void onDeclaredDead() {
                        throw new UserError(
                                "the benchmark's worker was declared dead; the machine is too busy to measure on");
                    }
                })
                .join(Rig.PATIENCE);
        pollUntil("the containers", () -> ready.size() == WORLD.containers());
        Arrays.setAll(accounts, this::open);
        Pending<Saved> opened = mesh.flush();
        pollUntil("the accounts", opened::isDone);
        opened.result();
    }

    private Account open(int number) {
        Account account = new Account();
        random.nextBytes(account.data);
        return mesh.spawn(ACCOUNT, account, Place.in(Objects.requireNonNull(ready.get(WORLD.containerOf(number)))));
    }

    @Override
    public Figures run(Round round, Duration spell) {
        Meter meter = new Meter();
        int part = Math.max(1, maxInFlight / PARTS);
        // Two JVMs compile on the cores that they are measured on, so they warm up for longer.
        Meter.Result result = meter.measure(warm ? spell.dividedBy(3) : spell.multipliedBy(3), spell, service, () -> {
            if (inFlight + part > maxInFlight) LockSupport.parkNanos(IDLE_NANOS);
            else for (int i = 0; i < part; i++) transfer(round, meter);
            mesh.poll(BUDGET);
        });
        warm = true;
        pollUntil("the last verdicts", () -> inFlight == 0);
        check();
        return Figures.of(result, maxInFlight);
    }

    private void transfer(Round round, Meter meter) {
        int payee = round.payee(random);
        Account to = accounts[payee];
        Account from = accounts[Round.payer(payee, random)];
        long startNanos = System.nanoTime();
        inFlight++;
        mesh.together("trade:" + ++transfers, List.of(from, to), together -> {
                    from.balance--;
                    to.balance++;
                })
                .then(saved -> {
                    inFlight--;
                    meter.committed(1, startNanos);
                });
    }

    private void check() {
        Map<String, Long> stored = new ConcurrentHashMap<>();
        CompletableFuture<Void> read =
                rig.inThread(() -> service.store().forEach(Filter.ALL.ofType(ACCOUNT.name()), entity -> {
                    byte[] balance = StateBlob.parse(StateBlob.bytesOf(
                                    entity.record().getEntity().getState()))
                            .get("balance");
                    stored.put(entity.key(), Codecs.LONG.decode(Objects.requireNonNull(balance)));
                }));
        pollUntil("the stored accounts", read::isDone);
        read.join();
        Bank.checkBalances(
                "Meshkeep",
                Arrays.stream(accounts)
                        .mapToLong(account -> stored.getOrDefault(mesh.keyOf(account), 0L))
                        .toArray(),
                Arrays.stream(accounts).mapToLong(account -> account.balance).toArray());
    }

    private void pollUntil(String what, BooleanSupplier done) {
        rig.await(what, () -> {
            mesh.poll(BUDGET);
            return done.getAsBoolean();
        });
    }

    @Override
    public void close() {
        mesh.close();
        service.process().kill();
    }
}
