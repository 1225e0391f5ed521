package dev.meshkeep.worker;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.StoredValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A record, to read without holding its entity. */
public record SavedEntity(
        String key, String typeName, Whereabouts place, Pose pose, Vec3 velocity, Map<String, StoredValue> values) {
    /** The value of one state entry, converted from the shape in which it was saved. */
    public <V> Optional<V> get(String entry, Codec<V> codec) {
        return Optional.ofNullable(values.get(entry)).map(value -> value.read(codec));
    }

    /** The bytes of each entry. */
    public Map<String, byte[]> entries() {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        values.forEach((name, value) -> entries.put(name, value.bytes()));
        return entries;
    }
}
