package dev.meshkeep.worker;

import dev.meshkeep.state.Codec;
import dev.meshkeep.state.StoredValue;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A stored state on its way to another version of its type. Entries that are absent are passed over. */
public final class OldState {
    private final Map<String, StoredValue> entries;

    OldState(Map<String, StoredValue> entries) {
        this.entries = entries;
    }

    public <V> Optional<V> get(String name, Codec<V> codec) {
        return Optional.ofNullable(entries.get(name)).map(value -> value.read(codec));
    }

    public <V> OldState put(String name, Codec<V> codec, V value) {
        entries.put(name, StoredValue.of(codec.encode(value), codec.shape()));
        return this;
    }

    public OldState rename(String from, String to) {
        StoredValue value = entries.remove(from);
        if (value != null) entries.put(to, value);
        return this;
    }

    public <A, B> OldState convert(String name, Codec<A> from, Codec<B> to, Function<A, B> conversion) {
        entries.computeIfPresent(
                name, (unused, value) -> StoredValue.of(to.encode(conversion.apply(value.read(from))), to.shape()));
        return this;
    }

    /** Drops an entry for good. One that is merely no longer declared is kept. */
    public OldState remove(String name) {
        entries.remove(name);
        return this;
    }
}
