package dev.meshkeep.history.postgres;

import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.ProjectionState;
import dev.meshkeep.checkpoint.postgres.Sql;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.TornSaves;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Removes from the history what is too old, and what was erased. Several processes may do so at once. */
public final class HistoryUpkeep {
    private static final int ROWS_PER_STEP = 10_000;

    /** A version goes once a later one is old too, so that the world can still be told at any time that is kept. */
    private static final String PRUNE = """
            delete from history old using (
              select key, max(log_offset + (change = 'DELETED')::int) as kept from history
              where logged_at_ms > ? and logged_at_ms <= ? group by key) aged
            where old.key = aged.key and old.log_offset < aged.kept""";

    private static final String ERASE = """
            delete from history using unnest(?::text[], ?::int8[]) e(key_hash, at)
            where encode(sha256(convert_to(split_part(key, chr(9), 1), 'UTF8')), 'hex') = e.key_hash and logged_at_ms <= e.at""";

    private HistoryUpkeep() {}

    /**
     * Forgets what was replaced longer ago than is kept, both by the caller's clock and by the log's. The last hours
     * always stay, since a recovery needs them.
     */
    public static void prune(Database database, long nowMs, Duration kept) {
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
            more = database.transact(sql -> {
                long newestMs = sql.number("select max(logged_at_ms) from history");
                // Telling whether an atomic save was whole at some time takes the hour before it.
                long sinceMs =
                        Math.min(Math.min(nowMs, newestMs) - kept.toMillis(), newestMs - TornSaves.SETTLED_AFTER_MS);
                long fromMs = sql.number("select pruned_until_ms from projection");
                long toMs = sql.number("""
                        select max(logged_at_ms) from (select logged_at_ms from history
                          where logged_at_ms > ? and logged_at_ms < ? order by logged_at_ms limit ?) aged""", fromMs, sinceMs - TornSaves.SETTLED_AFTER_MS, ROWS_PER_STEP);
                if (toMs == 0) return false;
                sql.update(PRUNE, fromMs, toMs);
                sql.update(
                        "update projection set pruned_until_ms = ?, history_since_ms = greatest(history_since_ms, ?)",
                        toMs,
                        toMs + TornSaves.SETTLED_AFTER_MS);
                return true;
            });
        }
    }

    /** Deletes the history of erased keys, once the projection has come past their erasure. */
    public static void erase(Database database, Erasures erasures) {
        try (Sql sql = database.begin(Sql.LONG_PATIENCE)) {
            ProjectionState state = ProjectionState.read(sql);
            if (!state.complete()) return;
            Map<String, Long> due = new HashMap<>(erasures.timesByHash());
            due.values().removeIf(atMs -> atMs >= state.syncedAt());
            sql.list("select key_hash, erased_at_ms from erased", row -> Map.entry(row.getString(1), row.getLong(2)))
                    .forEach(done -> due.remove(done.getKey(), done.getValue()));
            if (due.isEmpty()) return;
            Object times = sql.array("int8", due.values().toArray(Long[]::new));
            sql.update(ERASE, due.keySet(), times);
            sql.update(
                    "insert into erased select * from unnest(?::text[], ?::int8[]) on conflict do nothing",
                    due.keySet(),
                    times);
            sql.commit();
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }
}
