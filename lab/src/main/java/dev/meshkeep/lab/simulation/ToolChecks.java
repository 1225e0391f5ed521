package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.ALL_OR_NOTHING;
import static dev.meshkeep.lab.simulation.Guarantee.NOTHING_ACKNOWLEDGED_IS_LOST;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.lab.simulation.StoreChecks.Known;
import dev.meshkeep.lab.simulation.Thing.Facts;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.ApplyRollback;
import dev.meshkeep.schemas.event.DecideRollback;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Pause;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Resume;
import dev.meshkeep.schemas.event.RollbackOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Checks what tools write, and tells the other checks what a tool was asked to undo. */
final class ToolChecks {
    static final String GIFT = "gift ";
    static final String KEEPS = "an import that keeps";

    final VersionLog versionLog = new VersionLog();

    /** The senders that are tools, whose requests may be refused. */
    final Set<Long> senders = new HashSet<>();

    private final Map<Long, RollbackOrder> orders = new HashMap<>();
    private final Map<Long, Set<String>> stagedByLeader = new HashMap<>();
    private final Map<Long, Set<String>> writtenByRollback = new HashMap<>();
    private final Map<Long, Set<Long>> committers = new HashMap<>();
    private final Set<Long> halfApplied = new HashSet<>();
    private final Set<Long> resumed = new HashSet<>();
    private final Map<String, Integer> rewrites = new HashMap<>();
    private final Set<String> everPaused = new HashSet<>();
    private final Set<String> settledGifts = new HashSet<>();
    private final Map<Integer, Long> itemsBorn = new HashMap<>();
    private long earliestReturn = Long.MAX_VALUE;

    /** The rollback that the request being judged applies, or 0. */
    private long applying;

    void ordered(RollbackOrder order) {
        orders.put(order.getId(), order);
    }

    void onRequest(String key, Request request, boolean isFenced) {
        Object body = request.getBody();
        applying = body instanceof ApplyRollback apply ? apply.getRollback() : 0;
        if (body instanceof Pause pause) {
            everPaused.add(key);
            // Deleting an entity also writes its messages, so those written are not just those staged.
            if (pause.getStaged() != null && !MessageRecords.isKey(key))
                setOf(stagedByLeader, request.getSender()).add(key);
        }
        if (body instanceof DecideRollback decide)
            setOf(committers, decide.getRollback()).add(request.getSender());
        if (body instanceof Resume resume && !isFenced) {
            resumed.add(resume.getRollback());
            halfApplied.remove(resume.getRollback());
        }
    }

    /** Says whether a rollback or import wrote the version, which may then go back on what was acknowledged. */
    boolean onVersion(String key, @Nullable Known old, EntityRecord record, Facts facts) {
        versionLog.add(key, record);
        facts.items().forEach(this::noteBirth);
        Known live = old == null || old.isGone() ? null : old;
        boolean isImport = record.getReason().equals("import");
        if (isImport)
            NOTHING_ACKNOWLEDGED_IS_LOST.require(
                    live == null || !record.getSavedBy().equals(KEEPS), "an import overwrote %s", key);
        if (noteRollback(key)) setOf(writtenByRollback, applying).add(key);
        if (isImport || applying != 0) {
            rewrites.merge(key, 1, Integer::sum);
            return true;
        }
        boolean isGift = record.getReason().startsWith(GIFT);
        ALL_OR_NOTHING.require(
                !isGift || settledGifts.add(record.getReason()),
                "the %s counted twice, or after its refusal",
                record.getReason());
        if (live != null && !facts.equals(Facts.NONE)) {
            NOTHING_ACKNOWLEDGED_IS_LOST.require(
                    facts.gifts() == live.facts().gifts() + (isGift ? 1 : 0),
                    "%s went from %s to %s with the reason '%s'",
                    key,
                    live.facts(),
                    facts,
                    record.getReason());
        }
        return false;
    }

    /** Says whether a rollback is writing the key. */
    boolean noteRollback(String key) {
        if (applying == 0) return false;
        ALL_OR_NOTHING.require(!resumed.contains(applying), "play went on before %s was rolled back", key);
        halfApplied.add(applying);
        earliestReturn = Math.min(earliestReturn, goesBackTo());
        return true;
    }

    /** The time that the rollback which is writing goes back to. */
    long goesBackTo() {
        return requireNonNull(orders.get(applying)).getTo();
    }

    /** An item, or the serial of a message, is in a version. */
    void noteBirth(int item) {
        itemsBorn.computeIfAbsent(item, born -> versionLog.tick());
    }

    /** A rollback that says that it is done has written one leader's plan, and all of it. */
    void rolledBack(RollbackOrder order) {
        Set<String> written = setOf(writtenByRollback, order.getId());
        ALL_OR_NOTHING.require(
                setOf(committers, order.getId()).stream()
                        .anyMatch(leader -> setOf(stagedByLeader, leader).equals(written)),
                "a rollback wrote %s, which was nobody's plan",
                written);
    }

    void giftEnded(String reason, boolean acknowledged) {
        boolean stored = !settledGifts.add(reason);
        NOTHING_ACKNOWLEDGED_IS_LOST.require(
                stored == acknowledged,
                "the %s was %s",
                reason,
                stored ? "refused, and stored" : "acknowledged, and not stored");
    }

    /** Tells, later, whether a rollback or import has written the key meanwhile. */
    BooleanSupplier rewrittenFromNow(String key) {
        int before = rewrites.getOrDefault(key, 0);
        return () -> rewrites.getOrDefault(key, 0) > before;
    }

    boolean wasEverRewritten(String key) {
        return rewrites.containsKey(key);
    }

    boolean wasEverPaused(String key) {
        return everPaused.contains(key);
    }

    /** The store may have half of a rollback for a while, during which nobody gets any of it. */
    boolean isMidRollback() {
        return !halfApplied.isEmpty();
    }

    /** Whether some rollback went back to before an item was made. */
    boolean mayBeUndone(int item) {
        return itemsBorn.getOrDefault(item, 0L) > earliestReturn;
    }

    private static <T> Set<T> setOf(Map<Long, Set<T>> sets, long id) {
        return sets.computeIfAbsent(id, none -> new TreeSet<>());
    }
}
