package dev.meshkeep.worker.type;

import dev.meshkeep.state.Codecs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a loaded map, set or list the kind that the game's object starts with, such as a sorted or a concurrent one. */
public final class CollectionKinds {
    private CollectionKinds() {}

    /** Never fills the game's own, which may be immutable or shared by all its objects. */
    @SuppressWarnings("unchecked") // The copy has the elements of the one value, and the class of the other.
    static <V extends @Nullable Object> V like(Supplier<V> present, V loaded) {
        Class<?> kind = loaded == null ? null : loaded.getClass();
        // Any other class is the choice of the game's own codec.
        if (kind != LinkedHashMap.class && kind != LinkedHashSet.class && kind != ArrayList.class) return loaded;
        Object empty = emptyLike(peek(present));
        boolean sameFamily = kind == LinkedHashMap.class
                ? empty instanceof Map
                : kind == ArrayList.class ? empty instanceof List : empty instanceof Set;
        if (empty == null || loaded == null || !sameFamily) return loaded;
        refill(empty, loaded);
        return (V) empty;
    }

    @SuppressWarnings("unchecked") // Both have the field's declared type.
    public static void refill(Object target, Object values) {
        if (target instanceof Map<?, ?> map) {
            map.clear();
            ((Map<Object, Object>) map).putAll((Map<?, ?>) values);
            Codecs.requireAll(((Map<?, ?>) values).size(), map.size());
        } else {
            Collection<Object> collection = (Collection<Object>) target;
            collection.clear();
            collection.addAll((Collection<?>) values);
            Codecs.requireAll(((Collection<?>) values).size(), collection.size());
        }
    }

    /** Null where the codec's own kind does all that the given one does. */
    private static @Nullable Object emptyLike(@Nullable Object model) {
        if (model instanceof ConcurrentSkipListMap<?, ?> map) return new ConcurrentSkipListMap<>(map.comparator());
        if (model instanceof SortedMap<?, ?> map) return new TreeMap<>(map.comparator());
        if (model instanceof ConcurrentMap) return new ConcurrentHashMap<>();
        if (model instanceof EnumMap<?, ?> map) return map.clone();
        if (model instanceof ConcurrentSkipListSet<?> set) return new ConcurrentSkipListSet<>(set.comparator());
        if (model instanceof SortedSet<?> set) return new TreeSet<>(set.comparator());
        if (model instanceof ConcurrentHashMap.KeySetView) return ConcurrentHashMap.newKeySet();
        if (model instanceof CopyOnWriteArraySet) return new CopyOnWriteArraySet<>();
        if (model instanceof EnumSet<?> set) return set.clone();
        if (model instanceof CopyOnWriteArrayList) return new CopyOnWriteArrayList<>();
        return null;
    }

    private static @Nullable Object peek(Supplier<? extends @Nullable Object> present) {
        try {
            return present.get();
        } catch (RuntimeException notSetUpYet) {
            return null;
        }
    }
}
