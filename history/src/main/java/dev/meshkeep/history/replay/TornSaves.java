package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds what to leave out of a cut through the log, so that no atomic save is half there.
 *
 * <p>Partitions publish the members of a save separately, so a cut can fall between them. Such a save is left out, and
 * so is every later version of its members, since a plain save shows the effect just as well. If one of those belongs
 * to another atomic save, that one goes too. Only what came after a torn save is lost, so this ends.
 */
public final class TornSaves {
    /** A save whose members have not all come an hour later lost the others to compaction. */
    public static final long SETTLED_AFTER_MS = 3_600_000;

    /** How far the clocks of two brokers may differ. */
    private static final long SKEW_MS = 10_000;

    /** The log before the cut. */
    public interface Log {
        /** Those of the members that a save's effect has not reached; {@link #reaches} tells, given a key's last version. */
        Set<Member> unreached(Set<Member> members);

        /** Meets the versions of atomic saves that were accepted after a time. */
        void atomicSavesAfter(long timeMs, Consumer<Version> action);
    }

    /** A member of a save, with the epoch and sequence number from which its record shows the save. */
    public record Member(String key, long epoch, long sequence, long savedAt) {}

    /**
     * What to leave out.
     *
     * @param from for each affected key, the first version that is left out
     */
    public record Hidden(Map<String, Version> from, List<Version> saves) {
        public static final Hidden NOTHING = new Hidden(Map.of(), List.of());

        public boolean hides(String key, long offset) {
            Version first = from.get(key);
            return first != null && offset >= first.offset();
        }

        /** Refuses to go on if an entity existed before a torn save, and how it was then is no longer kept. */
        public void requireEarlier(Set<String> found) {
            from.forEach((key, first) -> {
                if (first.record().getVersion() > 1 && !found.contains(key)) {
                    throw new UnavailableException(
                            "%s is only partly there, and the version of %s before it is no longer kept"
                                    .formatted(
                                            first.isOfARollback()
                                                    ? "a rollback"
                                                    : "the atomic save '%s'"
                                                            .formatted(first.record()
                                                                    .getTransaction()
                                                                    .getId()),
                                            key));
                }
            });
        }
    }

    private record Id(long writer, long sequence) {
        static Id of(Version version) {
            Transaction save = version.record().getTransaction();
            return new Id(save.getWriter(), save.getSequence());
        }
    }

    /** Only one version of a save names all its messages, so its members are gathered from all, with their epochs. */
    private record Open(long sequence, long savedAt, Map<String, Long> members, Set<String> seen) {}

    private final Map<Id, Open> open = new LinkedHashMap<>();

    /** Whether the last version of a member's key shows the save. A tool may have started the key afresh since. */
    public static boolean reaches(Member member, Version last) {
        EntityRecord record = last.record();
        return record.getEpoch() > member.epoch()
                || (record.getEpoch() == member.epoch() && record.getSequence() >= member.sequence())
                || (record.getEpoch() < member.epoch() && last.loggedAt() > member.savedAt() + SKEW_MS);
    }

    /** Notes a version of an atomic save before the cut. They come roughly in the order of time. */
    public void see(Version version) {
        EntityRecord record = version.record();
        Id id = Id.of(version);
        Open save = open.computeIfAbsent(
                id, it -> new Open(id.sequence(), record.getSavedAt(), new HashMap<>(), new HashSet<>()));
        record.getTransaction().getMembers().forEach(member -> save.members().put(member.getKey(), member.getEpoch()));
        save.seen().add(version.key());
        if (save.seen().size() >= save.members().size()) open.remove(id);
        for (Iterator<Open> oldest = open.values().iterator(); oldest.hasNext(); oldest.remove()) {
            if (oldest.next().savedAt() > record.getSavedAt() - SETTLED_AFTER_MS) break;
        }
    }

    /** Whether some save has been seen only in part. */
    boolean hasOpen() {
        return !open.isEmpty();
    }

    boolean isOpen(Version version) {
        return open.containsKey(Id.of(version));
    }

    /** What to leave out, once every version before the cut has been seen. */
    public Hidden resolve(Log log) {
        return resolve(log, List.of());
    }

    /** The same, where some other versions are left out too. */
    public Hidden resolve(Log log, List<Version> others) {
        Set<Member> unreached =
                log.unreached(open.values().stream().flatMap(TornSaves::unseen).collect(Collectors.toSet()));
        open.values().removeIf(save -> unseen(save).noneMatch(unreached::contains));
        if (open.isEmpty() && others.isEmpty()) return Hidden.NOTHING;
        long sinceMs = LongStream.concat(
                                open.values().stream().mapToLong(Open::savedAt),
                                others.stream().mapToLong(Version::loggedAt))
                        .min()
                        .orElseThrow()
                - SKEW_MS;
        Map<Id, List<Version>> bySave = new HashMap<>();
        Map<String, List<Version>> byKey = new HashMap<>();
        log.atomicSavesAfter(sinceMs, version -> {
            Version light = withoutState(version);
            bySave.computeIfAbsent(Id.of(light), id -> new ArrayList<>()).add(light);
            byKey.computeIfAbsent(light.key(), key -> new ArrayList<>()).add(light);
        });

        Hidden hidden = new Hidden(new HashMap<>(), new ArrayList<>());
        Deque<Id> torn = new ArrayDeque<>(open.keySet());
        Consumer<Version> hide = version -> {
            if (hidden.hides(version.key(), version.offset())) return;
            hidden.from().put(version.key(), version);
            for (Version later : byKey.getOrDefault(version.key(), List.of())) {
                if (later.offset() > version.offset()) torn.add(Id.of(later));
            }
        };
        others.forEach(hide);
        while (!torn.isEmpty()) {
            List<Version> save = Objects.requireNonNullElse(bySave.remove(torn.pop()), List.of());
            hidden.saves().addAll(save);
            save.forEach(hide);
        }
        return hidden;
    }

    private static Stream<Member> unseen(Open open) {
        return open.members().entrySet().stream()
                .filter(member -> !open.seen().contains(member.getKey()))
                .map(member -> new Member(member.getKey(), member.getValue(), open.sequence(), open.savedAt()));
    }

    private static Version withoutState(Version version) {
        version.record().getEntity().setState(ByteBuffer.allocate(0));
        return version;
    }
}
