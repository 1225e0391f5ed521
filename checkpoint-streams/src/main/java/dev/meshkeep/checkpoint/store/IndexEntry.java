package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.rule.Header;

/** Where a record is listed and counted. Most saves leave it as it is. */
record IndexEntry(String place, String scope, String type, boolean owned, boolean deleted) {
    static IndexEntry of(Header header) {
        return new IndexEntry(header.place(), header.scope(), header.type(), header.owned(), header.deleted());
    }

    boolean fits(Header header) {
        return deleted == header.deleted()
                && owned == header.owned()
                && place.equals(header.place())
                && scope.equals(header.scope())
                && type.equals(header.type());
    }

    /** False if the filter cannot match the record. */
    boolean mayMatch(Filter filter) {
        return !deleted
                && (filter.scope() == null || filter.scope().equals(scope))
                && (filter.typeName() == null || filter.typeName().equals(type))
                && (filter.owned() == null || filter.owned() == owned);
    }
}
