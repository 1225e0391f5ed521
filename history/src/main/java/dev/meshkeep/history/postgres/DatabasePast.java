package dev.meshkeep.history.postgres;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.postgres.Columns;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.postgres.PostgresReader;
import dev.meshkeep.checkpoint.postgres.ProjectionState;
import dev.meshkeep.checkpoint.postgres.Sql;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.World;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The past as the projection's history keeps it: every change but those of pose and holder. */
public final class DatabasePast implements Past {
    private final Freshness freshness;

    public DatabasePast(Freshness freshness) {
        this.freshness = freshness;
    }

    @Override
    public String source() {
        return "postgres";
    }

    @Override
    public long keptSince() {
        return freshness.read(
                false,
                sql -> sql.number(
                        "select greatest(history_since_ms, coalesce((select min(logged_at_ms) from history), ?)) from projection",
                        System.currentTimeMillis()));
    }

    @Override
    public boolean isLost() {
        return !freshness.database().transact(ProjectionState::read).halted().isEmpty();
    }

    @Override
    public World at(long timeMs) {
        return DatabaseWorld.at(freshness.caughtUp(), timeMs);
    }

    @Override
    public List<Version> versionsOf(String key, long untilMs, int limit) {
        String query = "select " + Columns.NAMES
                + " from history where key = ? and logged_at_ms <= ? order by log_offset desc limit ?";
        return freshness.read(
                true, sql -> sql.list(query, Columns::read, PostgresReader.comparable(key), untilMs, limit));
    }

    @Override
    public void atomicSavesAfter(long timeMs, Consumer<Version> action) {
        try (Sql sql = freshness.caughtUp().begin(Sql.LONG_PATIENCE)) {
            DatabaseWorld.atomicSaves(sql, timeMs, Long.MAX_VALUE, action);
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    @Override
    public void messagesAfter(long timeMs, Set<String> keys, Consumer<Version> action) {
        try (Sql sql = freshness.caughtUp().begin(Sql.LONG_PATIENCE)) {
            DatabaseWorld.messages(sql, timeMs, keys, action);
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }
}
