package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.archive.Archive;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.PartnerPolicy;
import dev.meshkeep.schemas.event.RollbackOrder;
import dev.meshkeep.schemas.event.RollbackState;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the rollbacks of one instance of the service, and finishes those that any instance has left. Safe on any thread. */
public final class Rollbacks {
    /** How often {@link #finishAbandoned} should be called. A leader gives a sign of life as often. */
    public static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private static final int SILENT_LOOKS = 4;

    private record Silence(RollbackState state, int looks) {}

    private final MeshConfig config;
    private final WorldReader reader;
    private final Requester shared;
    private final Supplier<Archive> archives;
    private final Orders orders;
    private final Map<RollbackOrder, Requester> led = new ConcurrentHashMap<>();
    private final Map<RollbackOrder, Silence> silences = new HashMap<>();

    public Rollbacks(
            MeshConfig config, WorldReader reader, Requester shared, Orders orders, Supplier<Archive> archives) {
        this.config = config;
        this.reader = reader;
        this.shared = shared;
        this.archives = archives;
        this.orders = orders;
    }

    /** A rollback in a few words, for the audit trail. */
    public static String describe(Selection selection, long toMs, PartnerPolicy partners) {
        return "%s '%s' to %s%s"
                .formatted(
                        selection.kind().name().toLowerCase(Locale.ROOT),
                        selection.name(),
                        Instant.ofEpochMilli(toMs),
                        partners == PartnerPolicy.REFUSE
                                ? ""
                                : ", partners: " + partners.name().toLowerCase(Locale.ROOT));
    }

    public Plan dryRun(Selection selection, long toMs, PartnerPolicy partners) {
        try (Reading reading = new Reading(selection, toMs, partners)) {
            return reading.get().dryRun();
        }
    }

    /** Throws {@link ConflictException} if it is refused, and then nothing has changed. */
    public Plan run(Selection selection, long toMs, PartnerPolicy partners, String by) {
        try (Reading reading = new Reading(selection, toMs, partners)) {
            // What can be foreseen is refused without disturbing play.
            Plan foreseen = reading.get().dryRun();
            Optional<String> objection = foreseen.objection(partners);
            if (objection.isPresent()) throw refusal(objection.get());
            RollbackOrder order = Orders.of(
                    new SecureRandom().nextLong(1, Long.MAX_VALUE),
                    selection,
                    foreseen.origin().asOf(),
                    partners,
                    by,
                    System.currentTimeMillis());
            Rollback.Outcome outcome;
            try {
                orders.add(order);
                outcome = lead(order, 0, reading);
            } catch (UnavailableException e) {
                throw new UnavailableException(
                        "the rollback was interrupted (%s); it finishes by itself, and the audit trail then has its outcome"
                                .formatted(e.getMessage()),
                        e);
            }
            if (!outcome.applied()) throw refusal(outcome.whyNot());
            return outcome.plan().orElseThrow();
        }
    }

    /** Gives a sign of life for each rollback that this instance leads. It does not wait. */
    public void beat() {
        led.forEach((order, requester) -> {
            var unused = requester.ask(Rollback.HOME, Rollback.signOfLife(order));
        });
    }

    /** Takes over each rollback whose leader has fallen silent, and tells how it ended. Call it from one thread. */
    public void finishAbandoned(BiConsumer<RollbackOrder, Rollback.Outcome> onEnd) {
        List<RollbackOrder> unfinished = orders.unfinished();
        silences.keySet().retainAll(unfinished);
        for (RollbackOrder order : unfinished) {
            if (led.containsKey(order)) continue;
            // Looks and signs of life go through one partition, so an outage there makes nobody seem silent.
            RollbackState state = Procedures.run(Rollback.look(order), shared);
            Silence before = silences.get(order);
            Silence silence =
                    new Silence(state, before != null && before.state().equals(state) ? before.looks() + 1 : 0);
            silences.put(order, silence);
            if (silence.looks() < SILENT_LOOKS) continue;
            try (Reading reading = new Reading(Orders.selectionOf(order), order.getTo(), order.getPartners())) {
                onEnd.accept(order, lead(order, state.getLeader(), reading));
            }
        }
    }

    private Rollback.Outcome lead(RollbackOrder order, long previous, Reading reading) {
        try (Requester own = Requester.open(config)) {
            led.put(order, own);
            Runnable note = () ->
                    new FinishedRollback(order.getTo(), order.getOrderedAt(), System.currentTimeMillis()).write(config);
            Rollback.Outcome outcome = Procedures.run(
                    new Rollback(order, own.sender(), own.partitions(), reading, note).takeOverFrom(previous), own);
            orders.remove(order);
            return outcome;
        } finally {
            led.remove(order);
        }
    }

    private static ConflictException refusal(String why) {
        return new ConflictException("nothing was rolled back: " + why);
    }

    /** Reads the past when a plan is first wanted. */
    private final class Reading implements Supplier<Planner>, AutoCloseable {
        private final Selection selection;
        private final long toMs;
        private final PartnerPolicy partners;
        private @Nullable RestorePoint earlier;
        private @Nullable Planner planner;

        Reading(Selection selection, long toMs, PartnerPolicy partners) {
            if (selection.kind() == Selection.Kind.WORLD)
                throw new IllegalArgumentException("name a key, a container or a scope");
            this.selection = selection;
            this.toMs = toMs;
            this.partners = partners;
        }

        @Override
        public Planner get() {
            if (planner == null) {
                earlier = RestorePoint.of(selection, toMs, archives.get(), config);
                planner = new Planner(selection, partners, earlier, reader);
            }
            return planner;
        }

        @Override
        public void close() {
            if (earlier != null) earlier.close();
        }
    }
}
