package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Finds the atomic saves that have versions on both sides of a cut, by what comes after it and as little as may be before. */
final class TornAtCut {
    private static final long FIRST_STEP_MS = 1_000;

    private final LogReader log;
    private final Values values;
    private final Map<TopicPartition, Long> cut;
    private final long cutMs;
    private final TornSaves after = new TornSaves();

    TornAtCut(LogReader log, Values values, Map<TopicPartition, Long> cut, long cutMs) {
        this.log = log;
        this.values = values;
        this.cut = cut;
        this.cutMs = cutMs;
    }

    /**
     * Takes a record after the cut.
     *
     * @param mayBegin false once every save that began before the cut has been met
     */
    void see(ConsumerRecord<byte[], byte[]> logged, boolean mayBegin) {
        if (!mayBegin && !after.hasOpen()) return;
        if (logged.timestamp() - cutMs >= TornSaves.SETTLED_AFTER_MS || !isAtomic(logged)) return;
        Version version = values.versionOf(logged);
        if (mayBegin || after.isOpen(version)) after.see(version);
    }

    /** Whether some save lacks versions. They are either before the cut, or yet to come. */
    boolean lacksVersions() {
        return after.hasOpen();
    }

    /** Call it once none is yet to come. */
    TornSaves.Hidden resolve() {
        List<Version> before = new ArrayList<>();
        Map<TopicPartition, Long> end = cut;
        for (long backMs = FIRST_STEP_MS; after.hasOpen() && backMs < 2 * TornSaves.SETTLED_AFTER_MS; backMs *= 2) {
            Map<TopicPartition, Long> start = log.after(cut.keySet(), cutMs - backMs);
            atomicSaves(start, end, version -> {
                if (!after.isOpen(version)) return;
                after.see(version);
                before.add(version);
            });
            end = start;
        }
        TornSaves torn = new TornSaves();
        before.stream().sorted(Comparator.comparingLong(Version::loggedAt)).forEach(torn::see);
        return torn.resolve(new TornSaves.Log() {
            @Override
            public Set<TornSaves.Member> unreached(Set<TornSaves.Member> members) {
                return members;
            }

            @Override
            public void atomicSavesAfter(long timeMs, Consumer<Version> action) {
                atomicSaves(log.after(cut.keySet(), timeMs), cut, action);
            }
        });
    }

    private void atomicSaves(Map<TopicPartition, Long> from, Map<TopicPartition, Long> to, Consumer<Version> action) {
        log.read(from, to, logged -> {
            if (isAtomic(logged)) action.accept(values.versionOf(logged));
        });
    }

    private boolean isAtomic(ConsumerRecord<byte[], byte[]> logged) {
        return values.kindOf(logged.value()).isAtomic();
    }
}
