package dev.meshkeep.cache;

import org.jspecify.annotations.Nullable;

/** The store's answer to one request, or why there is none. */
record Reply<T>(@Nullable T value, String failure) {
    static <T> Reply<T> of(T value) {
        return new Reply<>(value, "");
    }

    static <T> Reply<T> failed(String failure) {
        return new Reply<>(null, failure);
    }
}
