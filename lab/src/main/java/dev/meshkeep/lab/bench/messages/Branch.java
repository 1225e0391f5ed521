package dev.meshkeep.lab.bench.messages;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One of the two workers of {@code bench messages}, on a thread of its own. It holds every second account. */
final class Branch implements WorkerListener {
    private static final Duration BUDGET = Duration.ofMillis(10);
    private static final long REST_NANOS = 5_000_000;

    final Worker mesh;
    final EntityType<Account> vault;
    final List<Account> accounts = new ArrayList<>();
    final SplittableRandom random;

    private final int side;
    private final EntityType<Account> type;
    private volatile Consumer<Branch> step = branch -> {};
    private volatile long pauseNanos = REST_NANOS;
    private volatile boolean stopping;

    Branch(Path clientProperties, int side, Consumer<Account.Credit> onStored) {
        this.side = side;
        random = new SplittableRandom(side);
        type = Account.type(EntityType.byKey("account", Account::new), onStored);
        vault = Account.type(EntityType.onDemand("vault", Account::open), onStored);
        mesh = Worker.builder(clientProperties)
                .id("branch" + side)
                .types(type, vault)
                .listener(this)
                .join(Rig.PATIENCE);
    }

    void run() {
        while (!stopping) {
            step.accept(this);
            mesh.poll(BUDGET);
            LockSupport.parkNanos(pauseNanos);
        }
        mesh.shutdown(Duration.ZERO);
    }

    void stop() {
        stopping = true;
    }

    void rest() {
        repeat(branch -> {}, Duration.ofNanos(REST_NANOS));
    }

    /** Has its thread do something before each poll, and pause after it. */
    void repeat(Consumer<Branch> next, Duration pause) {
        pauseNanos = pause.toNanos();
        step = next;
    }

    CompletableFuture<Saved> openAccounts() {
        List<CompletableFuture<Account>> opened = IntStream.range(0, Account.COUNT / 2)
                .mapToObj(i -> mesh.submit(worker -> worker.claim(type, Account.key(2 * i + side), Account::open)
                        .then(accounts::add)))
                .toList();
        return CompletableFuture.allOf(opened.toArray(CompletableFuture[]::new))
                .thenCompose(all -> mesh.submit(Worker::flush));
    }

    boolean isFirst() {
        return side == 0;
    }

    Account anyOwn() {
        return accounts.get(random.nextInt(accounts.size()));
    }

    String anyOfTheOther() {
        return Account.key(2 * random.nextInt(Account.COUNT / 2) + 1 - side);
    }

    /** Debits an account of its own, and has one of the other worker's credited. */
    void transfer() {
        Account payer = anyOwn();
        Account.Credit credit = new Account.Credit(1, System.nanoTime());
        mesh.together("transfer", List.of(payer), tx -> {
            payer.balance--;
            tx.send(anyOfTheOther(), Account.CREDIT, credit);
        });
    }

    @Override
    public void onDeclaredDead() {
        throw new UserError(mesh.id() + " was declared dead; the machine is too busy to measure on");
    }
}
