package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read of one partition. */
sealed interface Query {
    record Get(String key) implements Query {}

    record InPlaces(List<String> places) implements Query {}

    /** A null scope is all of them, and an empty container is the whole scope. */
    record Count(@Nullable String scope, String container) implements Query {}

    record Scan(Filter filter, String after, int limit, int maxBytes) implements Query {}

    /** A query for a partition, to be answered once the request at an offset is committed; -1 asks for no wait. */
    record Addressed(int partition, long barrierOffset, Query query) {}

    /** A scan also gives the last key that it looked at, or an empty one if there are no more. */
    record Answer(List<StoredEntity> entities, long count, String next) {}
}
