package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;

/** Where a record is listed and counted. Most saves leave it as it is. */
record Filing(String place, String scope, boolean deleted) {
    static Filing of(Header header) {
        return new Filing(header.place(), header.scope(), header.deleted());
    }

    boolean fits(Header header) {
        return deleted == header.deleted() && place.equals(header.place()) && scope.equals(header.scope());
    }
}
