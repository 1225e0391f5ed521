package dev.meshkeep.history.versions;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The versions of one entity, newest first.
 *
 * @param keptSince since when the list is whole, in Unix milliseconds
 * @param more whether older versions are kept
 */
public record History(String source, long keptSince, boolean more, List<Step> versions) {
    public static final int MAX_VERSIONS = 200;

    /** An atomic save, with the keys of all its entities, and the messages that this one sent and handled in it. */
    public record Trade(String id, List<String> members, List<Mail> sent, List<Mail> handled) {}

    /** Names a message. */
    public record Mail(String to, String id) {}

    /** One version.
     *
     * @param at when it was accepted; a replay or rollback to this time shows it */
    public record Step(
            long at,
            long version,
            long epoch,
            String change,
            String savedBy,
            String reason,
            @Nullable Trade transaction,
            List<Difference> differences) {}

    public static History of(
            String key, long untilMs, int limit, Past past, Erasures erasures, Function<Entity, State> states) {
        if (limit < 1 || limit > MAX_VERSIONS) {
            throw new IllegalArgumentException("the limit %d is not from 1 to %d".formatted(limit, MAX_VERSIONS));
        }
        List<Version> versions = past.versionsOf(key, untilMs, limit + 1).stream()
                .filter(version -> !erasures.cover(key, version.loggedAt()))
                .toList();
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < Math.min(limit, versions.size()); i++) {
            Version version = versions.get(i);
            Entity before = i + 1 < versions.size() ? entityOf(versions.get(i + 1)) : null;
            EntityRecord record = version.record();
            steps.add(new Step(
                    version.loggedAt(),
                    record.getVersion(),
                    record.getEpoch(),
                    record.getChange().name().toLowerCase(Locale.ROOT),
                    record.getSavedBy(),
                    record.getReason(),
                    tradeOf(record.getTransaction()),
                    Difference.between(before, entityOf(version), states)));
        }
        return new History(past.source(), past.keptSince(), versions.size() > limit, steps);
    }

    private static @Nullable Entity entityOf(Version version) {
        return version.isDeleted() ? null : version.record().getEntity();
    }

    private static @Nullable Trade tradeOf(@Nullable Transaction save) {
        return save == null
                ? null
                : new Trade(
                        save.getId(),
                        save.getMembers().stream()
                                .map(TransactionMember::getKey)
                                .filter(key -> !MessageRecords.isKey(key))
                                .toList(),
                        messagesOf(save, epoch -> epoch == 1),
                        messagesOf(save, epoch -> epoch > 1));
    }

    private static List<Mail> messagesOf(Transaction save, LongPredicate epochs) {
        return save.getMembers().stream()
                .filter(member -> MessageRecords.isKey(member.getKey()) && epochs.test(member.getEpoch()))
                .map(member ->
                        new Mail(MessageRecords.recipientOf(member.getKey()), MessageRecords.idOf(member.getKey())))
                .toList();
    }
}
