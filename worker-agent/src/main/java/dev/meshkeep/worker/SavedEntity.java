package dev.meshkeep.worker;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codec;
import java.util.Map;
import java.util.Optional;

/** A record, to read without holding its entity. */
public record SavedEntity(
        String key, String typeName, Whereabouts place, Pose pose, Vec3 velocity, Map<String, byte[]> entries) {
    /** The value of one state entry. */
    public <V> Optional<V> get(String entry, Codec<V> codec) {
        return Optional.ofNullable(entries.get(entry)).map(codec::decode);
    }
}
