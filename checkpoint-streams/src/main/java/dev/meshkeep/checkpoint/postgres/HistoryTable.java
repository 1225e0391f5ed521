package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.Version;
import java.sql.SQLException;
import java.util.List;

/** Adds versions to {@code history}, during one spell of writing. */
final class HistoryTable {
    private static final String INSERT =
            "insert into history (%s) %s on conflict do nothing".formatted(Columns.NAMES, Columns.FROM_ARRAYS);

    /** A rebuild keeps the history, and reads again what that has. Anything later is new, and needs no check. */
    private final long knownUntilMs;

    HistoryTable(Sql sql) throws SQLException {
        knownUntilMs = sql.number("select max(logged_at_ms) from history");
    }

    boolean wasEmpty() {
        return knownUntilMs == 0;
    }

    void add(Sql sql, List<Version> versions) throws SQLException {
        if (versions.isEmpty()) return;
        noteRollbacks(sql, versions.stream().filter(Version::isOfARollback).toList());
        if (versions.stream().anyMatch(version -> version.loggedAt() <= knownUntilMs)) {
            sql.update(INSERT, Columns.arraysOf(sql, versions));
            return;
        }
        try (BinaryCopy copy = sql.copyInto("history", Columns.NAMES)) {
            for (Version version : versions) Columns.copy(version, copy, 0);
            copy.finish();
        }
    }

    /** A rollback comes key by key, and Kafka may be lost before the rest of it is here. */
    private static void noteRollbacks(Sql sql, List<Version> versions) throws SQLException {
        if (versions.isEmpty()) return;
        sql.update(
                "insert into unconfirmed_rollback select * from unnest(?::text[], ?::int8[]) on conflict do nothing",
                versions.stream().map(Version::key).toList(),
                sql.array("int8", versions.stream().map(Version::offset).toArray(Long[]::new)));
    }
}
