package dev.meshkeep.lab.drill.load;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.lab.drill.ledger.Account;
import dev.meshkeep.lab.drill.ledger.Checker;
import dev.meshkeep.lab.drill.ledger.Copy;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.ledger.Ledger;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Sdk;
import dev.meshkeep.lab.rig.SidecarProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A drill's worker processes, and the ledger of what they saw. One thread uses it. */
public final class DrillWorkers {
    /** What a worker can be told. */
    enum Order {
        PLAY,
        REST,
        CENSUS
    }

    /** One life of a worker. */
    public record Hand(Child process, Account account) {
        public String id() {
            return process.name();
        }
    }

    /** The comeback of a killed worker's entities. */
    public record Recovery(long killedMs, int entities, OptionalLong firstArrivalMs, OptionalLong lastArrivalMs) {
        /** NaN if some never came back. */
        public double seconds() {
            return secondsUntil(lastArrivalMs);
        }

        public double secondsUntil(OptionalLong atMs) {
            return atMs.isPresent() ? (atMs.getAsLong() - killedMs) / 1e3 : Double.NaN;
        }
    }

    /** Games of an SDK, which take the place of every worker but the first. */
    public record Guests(Sdk sdk, SidecarProcess sidecar, Duration stallTimeout) {}

    private static final int STAMP_BITS = 40;
    private static final Duration STILLNESS = Duration.ofSeconds(1);
    private static final Duration TO_COME_BACK = Duration.ofSeconds(60);

    private final Rig rig;
    private final Path clientProperties;
    private final Workload workload;
    private final Ledger ledger = new Ledger();
    private final Map<String, Hand> hands = new TreeMap<>();
    private Order order = Order.REST;
    private @Nullable Guests guests;

    public DrillWorkers(Rig rig, Path clientProperties, Workload workload) {
        this.rig = rig;
        this.clientProperties = clientProperties;
        this.workload = workload;
    }

    public DrillWorkers with(Guests games) {
        guests = games;
        return this;
    }

    public boolean isGuest(String id) {
        return guests != null && !id.equals("w1");
    }

    public SidecarProcess sidecar() {
        return requireNonNull(guests).sidecar();
    }

    /** Starts the workers w1, w2 and so on, and waits until they hold the whole world and it is saved. */
    public DrillWorkers muster(int workers) {
        for (int i = 1; i <= workers; i++) start("w" + i);
        rig.await("the world to be filled", () -> held() == workload.entities());
        settle();
        return this;
    }

    /** Starts a worker, without waiting. One that runs under that id is killed first. */
    public Hand start(String id) {
        Hand earlier = hands.get(id);
        if (earlier != null) earlier.process().kill();
        Account account = ledger.open();
        long firstStamp = (long) ledger.accounts().size() << STAMP_BITS;
        List<String> arguments = new ArrayList<>(List.of(id, Long.toString(firstStamp)));
        arguments.addAll(workload.toWords());
        Hand hand = new Hand(launch(id, arguments, account), account);
        hand.process().tell(order.name());
        hands.put(id, hand);
        return hand;
    }

    /** The workers whose processes exist, paused or not. */
    public List<Hand> running() {
        return hands.values().stream().filter(hand -> hand.process().isAlive()).toList();
    }

    public Hand busiest() {
        return Collections.max(
                running(), Comparator.comparingInt(hand -> hand.account().heldCount()));
    }

    public Ledger ledger() {
        return ledger;
    }

    /** How many entities the running workers believe that they hold. */
    public int held() {
        return running().stream().mapToInt(hand -> hand.account().heldCount()).sum();
    }

    /** Has the workers change, trade and move their pieces, those that start later too. */
    public void play() {
        tell(Order.PLAY);
    }

    public void rest() {
        tell(Order.REST);
    }

    /** Kills a worker, and waits until each entity that it held has arrived on another. */
    public Recovery killAndRecover(Hand victim) {
        long killedMs = System.currentTimeMillis();
        victim.process().kill();
        Set<String> orphans = victim.account().held();
        List<Account> survivors = running().stream().map(Hand::account).toList();
        survivors.forEach(account -> account.watch(orphans));
        Map<String, Long> arrivalsMs = new HashMap<>();
        boolean back = rig.reaches(TO_COME_BACK, () -> {
            if (survivors.stream().mapToInt(Account::watchedArrivalCount).sum() < orphans.size()) return false;
            survivors.forEach(
                    account -> account.watchedArrivalsMs().forEach((key, at) -> arrivalsMs.merge(key, at, Math::min)));
            return arrivalsMs.size() == orphans.size();
        });
        return new Recovery(
                killedMs,
                orphans.size(),
                arrivalsMs.values().stream().mapToLong(at -> at).min(),
                back ? arrivalsMs.values().stream().mapToLong(at -> at).max() : OptionalLong.empty());
    }

    /** Brings the world to rest, and compares the store and the running workers with the ledger. */
    public Findings check(WorldReader store) {
        rest();
        // A world that stays short or over is for the checker to describe.
        rig.reaches(TO_COME_BACK, () -> held() == workload.entities());
        List<Copy> alive = settle();
        return Checker.check(workload.entities(), ledger.changes(), rig.read(() -> Piece.storedIn(store)), alive);
    }

    /** A census during which, and for a while before which, no entity changed its worker. */
    private List<Copy> settle() {
        List<Copy> alive = new ArrayList<>();
        rig.await("the entities to stay where they are", () -> {
            List<Long> before = whereabouts();
            rig.pass(STILLNESS);
            if (!before.equals(whereabouts())) return false;
            List<Account> accounts = running().stream().map(Hand::account).toList();
            accounts.forEach(Account::beginCensus);
            running().forEach(hand -> hand.process().tell(Order.CENSUS.name()));
            rig.await("the workers to save everything", () -> accounts.stream().allMatch(Account::isCounted));
            alive.clear();
            accounts.forEach(account -> alive.addAll(account.census()));
            return before.equals(whereabouts());
        });
        return alive;
    }

    private Child launch(String id, List<String> arguments, Account account) {
        if (guests == null || !isGuest(id)) {
            arguments.add(0, clientProperties.toString());
            return rig.launch(id, Rig.SMALL_JVM, DrillWorker.class, arguments, account::read);
        }
        arguments.addAll(0, List.of("drill", Long.toString(guests.stallTimeout().toMillis())));
        rig.setEnvironment(id, guests.sidecar().environment());
        return rig.launch(id, guests.sdk().labCommand(arguments), account::read);
    }

    private List<Long> whereabouts() {
        return running().stream()
                .flatMap(hand -> Stream.of(
                        hand.account().arrivals(), (long) hand.account().heldCount()))
                .toList();
    }

    private void tell(Order next) {
        order = next;
        running().forEach(hand -> hand.process().tell(next.name()));
    }
}
