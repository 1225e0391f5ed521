package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.TypeFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read of one partition. */
sealed interface Query {
    record Get(String key) implements Query {}

    /** Entities and messages as the changelog has them. The keys are in order, and one with an empty id is a whole mailbox. */
    record Published(List<String> keys, String after, int maxBytes) implements Query {}

    record InPlaces(List<String> places) implements Query {}

    /** A null scope is all of them, and an empty container is the whole scope. */
    record Count(@Nullable String scope, String container) implements Query {}

    record Scan(Filter filter, String after, int limit, int maxBytes) implements Query {}

    /** It brings its type's schemas, so that every partition reads the fields alike. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Find(EntityQuery query, String type, byte[] schemas, int maxBytes) implements Query {
        static Find of(CompiledQuery query, int maxBytes) {
            return new Find(
                    query.query(),
                    query.type().name(),
                    Catalogs.encode(query.type().catalog()),
                    maxBytes);
        }

        CompiledQuery compile() {
            return new CompiledQuery(query, new TypeFields(type, Catalogs.decode(schemas)));
        }
    }

    /** A query for a partition, to be answered once the request at an offset is committed; -1 asks for no wait. */
    record Addressed(int partition, long barrierOffset, Query query) {}

    /** A scan also gives the last key that it looked at, or an empty one if there are no more. So does a search, which counts the unreadable records. */
    record Answer(List<StoredEntity> entities, long count, String next, long examined, long notUpgraded) {
        Answer(List<StoredEntity> entities, long count, String next) {
            this(entities, count, next, 0, 0);
        }
    }
}
