package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.Version;
import java.util.Set;
import java.util.function.Consumer;

/** A store that keeps the versions of entities for a while. Each call opens and closes what it needs. */
public interface Past extends Versions {

    /** Whether it has parted from the mesh's log for good, so that asking again will not help. */
    default boolean isLost() {
        return false;
    }

    World at(long timeMs);

    /** A part of the world, which some stores find sooner than the whole. */
    default World at(long timeMs, Selection part) {
        return part.of(at(timeMs));
    }

    /** The world without what has been erased since, for one who begins with a part and may then ask for any key. */
    default WorldIndex indexAt(long timeMs, Selection part, Erasures erasures) {
        return new ScannedIndex(erasures.from(at(timeMs)), part);
    }

    /** Meets the versions that belong to atomic saves and were accepted after a time. */
    void atomicSavesAfter(long timeMs, Consumer<Version> action);

    /** Meets the versions of some messages that were accepted after a time, those of each in order. */
    void messagesAfter(long timeMs, Set<String> keys, Consumer<Version> action);
}
