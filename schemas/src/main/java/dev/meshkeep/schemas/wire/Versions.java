package dev.meshkeep.schemas.wire;

import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The versions of one event's schema that releases have written: the earlier ones from this build's history, and the
 * later ones from the mesh.
 *
 * @param published null for values that belong to no mesh
 * @param ignoresAll whether the reader may pass over whatever a later release added
 */
record Versions(Schema own, @Nullable PublishedSchemas published, boolean ignoresAll) {
    /** Empty if no release has a schema with that fingerprint. */
    <T> Optional<ValueReader<T>> readerOf(long fingerprint) {
        Optional<Schema> earlier = SchemaHistory.find(own.getName(), fingerprint);
        if (earlier.isPresent()) return Optional.of(new Datums<>(earlier.get(), own));
        if (published == null) return Optional.empty();
        return published.find(own.getName(), fingerprint).map(later -> new LaterReader<>(later, own, ignoresAll));
    }
}
