package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Finds the trades that a rollback would undo on one side only. An entity that exists neither then nor now is no partner,
 * but may have carried goods out, as a dropped purse does that another picks up. So its trades are followed too. A message
 * is always such a purse, and goes back with whoever sent or handled it.
 */
final class Partners {
    private static final int MAX_LISTED = 100_000;

    /** One trade for each pair. */
    final Map<List<String>, Plan.Partner> trades = new LinkedHashMap<>();

    final Set<String> keys = new TreeSet<>();

    final Set<String> messages = new TreeSet<>();
    private final Set<String> inside = new HashSet<>();
    private final Predicate<String> exists;
    private final boolean followsPartners;

    /** Play goes on elsewhere, so the search would never end if it went on past what its first pass has met. */
    private long horizonMs = Long.MAX_VALUE;

    private long latestMs;
    private boolean isClosed;

    /**
     * @param exists whether a key has a record, then or now
     * @param followsPartners the partners will go back too, so theirs are wanted as well
     */
    Partners(
            Map<String, Step> steps,
            Consumer<Consumer<Version>> since,
            Predicate<String> exists,
            boolean followsPartners) {
        this.exists = exists;
        this.followsPartners = followsPartners;
        steps.values().stream().filter(step -> step.action().turnsBack()).forEach(step -> inside.add(step.key()));
        for (int before = -1; before < inside.size(); ) {
            before = inside.size();
            isClosed = true;
            since.accept(this::see);
            horizonMs = Math.min(horizonMs, latestMs);
        }
    }

    /** False if it met trades that were too new to follow. */
    boolean isClosed() {
        return isClosed;
    }

    private void see(Version version) {
        latestMs = Math.max(latestMs, version.loggedAt());
        Transaction save = version.record().getTransaction();
        List<String> members =
                save.getMembers().stream().map(TransactionMember::getKey).toList();
        String own = members.stream().filter(inside::contains).findFirst().orElse(null);
        if (own == null) return;
        if (version.loggedAt() > horizonMs) {
            isClosed &= inside.containsAll(members);
            return;
        }
        for (String other : members) {
            if (inside.contains(other)) continue;
            if (MessageRecords.isKey(other)) messages.add(other);
            boolean isPartner = !messages.contains(other) && (keys.contains(other) || exists.test(other));
            if (isPartner) keys.add(other);
            if (isPartner && trades.size() < MAX_LISTED) {
                trades.putIfAbsent(List.of(own, other), new Plan.Partner(own, other, save.getId(), version.loggedAt()));
            }
            if (!isPartner || followsPartners) inside.add(other);
        }
    }
}
