package dev.meshkeep.history.versions;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Versions;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The versions of one entity, newest first.
 *
 * @param keptSince since when the list is whole, in Unix milliseconds
 * @param more whether older versions are kept
 * @param after where the next page starts, or empty. A page with a filter may be short, or empty, before the end.
 * @param searchedTo the time of the oldest version that was looked at, or 0
 */
public record History(String source, long keptSince, boolean more, String after, long searchedTo, List<Step> versions) {
    public static final int MAX_VERSIONS = 200;
    private static final int MAX_EXAMINED = 4_000;
    private static final Set<String> MOVEMENT =
            Set.of(".position", ".rotation", ".velocity", ".containerId", ".partId");

    /** A place among the versions of a key. */
    public record Cursor(long untilMs, long beforeOffset) {
        public static Cursor until(long timeMs) {
            return new Cursor(timeMs, Long.MAX_VALUE);
        }

        public static Cursor parse(String after) {
            if (!after.matches("\\d{1,18}:\\d{1,18}"))
                throw new IllegalArgumentException("after is not from an earlier page");
            String[] parts = after.split(":", 2);
            return new Cursor(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
        }

        static Cursor after(Version version) {
            return new Cursor(version.loggedAt(), version.offset());
        }
    }

    /**
     * Which versions a page has.
     *
     * @param movement false leaves out those in which the entity only moved or changed workers, and for which no reason is given
     * @param field only those that change it, by its name in a {@link Difference}
     */
    public record Wanted(
            String key,
            Cursor from,
            int limit,
            boolean movement,
            @Nullable String field) {
        public Wanted {
            if (limit < 1 || limit > MAX_VERSIONS) {
                throw new IllegalArgumentException("the limit %d is not from 1 to %d".formatted(limit, MAX_VERSIONS));
            }
        }

        private boolean has(Step step) {
            if (field != null)
                return step.differences.stream().map(Difference::field).anyMatch(field::equals);
            return movement
                    || step.transaction != null
                    || (!step.differences.isEmpty() && !step.reason.isEmpty())
                    || !step.differences.stream().map(Difference::field).allMatch(MOVEMENT::contains);
        }
    }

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

    public static History of(Wanted wanted, Versions source, Erasures erasures, Function<Entity, State> states) {
        OlderVersions older = new OlderVersions(source, wanted.key, wanted.from, wanted.limit + 1);
        Supplier<@Nullable Version> next = () -> {
            Version version = older.next();
            return version == null || erasures.cover(wanted.key, version.loggedAt()) ? null : version;
        };
        List<Step> steps = new ArrayList<>();
        Cursor reached = Cursor.until(0);
        Version version = next.get();
        for (int examined = 0; version != null && steps.size() < wanted.limit && examined < MAX_EXAMINED; examined++) {
            Version before = next.get();
            Step step = stepOf(version, before, states);
            if (wanted.has(step)) steps.add(step);
            reached = Cursor.after(version);
            version = before;
        }
        String after = version == null ? "" : reached.untilMs + ":" + reached.beforeOffset;
        return new History(source.source(), source.keptSince(), version != null, after, reached.untilMs, steps);
    }

    private static Step stepOf(Version version, @Nullable Version before, Function<Entity, State> states) {
        EntityRecord record = version.record();
        return new Step(
                version.loggedAt(),
                record.getVersion(),
                record.getEpoch(),
                record.getChange().name().toLowerCase(Locale.ROOT),
                record.getSavedBy(),
                record.getReason(),
                tradeOf(record.getTransaction()),
                Difference.between(before == null ? null : entityOf(before), entityOf(version), states));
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
