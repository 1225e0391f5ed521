package dev.meshkeep.client;

import dev.meshkeep.schemas.Limits;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;

/**
 * What a backend watches.
 *
 * @param containers ids of containers or chunks
 * @param carriers keys of carriers, for their direct riders
 * @param keys single entities, wherever they are, and also while they are stowed or logged out
 */
public record WatchTargets(Set<String> containers, Set<String> carriers, Set<String> keys) {
    /** The most that one watch may have, of all three kinds together. */
    public static final int MAX = 65_536;

    public static final WatchTargets NONE = new WatchTargets(Set.of(), Set.of(), Set.of());

    public WatchTargets {
        containers = checked("container id", containers);
        carriers = checked("carrier key", carriers);
        keys = checked("key", keys);
        int size = containers.size() + carriers.size() + keys.size();
        if (size > MAX)
            throw new IllegalArgumentException("a watch may have %d targets, and this has %d".formatted(MAX, size));
    }

    public static WatchTargets ofContainers(Collection<String> ids) {
        return new WatchTargets(Set.copyOf(ids), Set.of(), Set.of());
    }

    public static WatchTargets ofKeys(Collection<String> keys) {
        return new WatchTargets(Set.of(), Set.of(), Set.copyOf(keys));
    }

    public WatchTargets plus(WatchTargets more) {
        return combined(more, Set::addAll);
    }

    public WatchTargets minus(WatchTargets fewer) {
        return combined(fewer, Set::removeAll);
    }

    private WatchTargets combined(WatchTargets other, BiConsumer<Set<String>, Set<String>> change) {
        BinaryOperator<Set<String>> changed = (own, others) -> {
            Set<String> result = new HashSet<>(own);
            change.accept(result, others);
            return result;
        };
        return new WatchTargets(
                changed.apply(containers, other.containers),
                changed.apply(carriers, other.carriers),
                changed.apply(keys, other.keys));
    }

    private static Set<String> checked(String what, Set<String> names) {
        names.forEach(name -> Limits.checkKey(what, name));
        return Collections.unmodifiableSet(new HashSet<>(names));
    }
}
