package dev.meshkeep.worker.type;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and writes one value of a game's object. */
public record Accessor<V extends @Nullable Object>(Function<Object, V> getter, BiConsumer<Object, V> setter) {
    @SuppressWarnings("unchecked") // A type's accessors only meet objects that were passed in with that type.
    public static <T, V extends @Nullable Object> Accessor<V> of(Function<T, V> getter, BiConsumer<T, V> setter) {
        return new Accessor<>((Function<Object, V>) getter, (BiConsumer<Object, V>) setter);
    }

    public V get(Object entity) {
        return getter.apply(entity);
    }

    public void set(Object entity, V value) {
        setter.accept(entity, value);
    }
}
