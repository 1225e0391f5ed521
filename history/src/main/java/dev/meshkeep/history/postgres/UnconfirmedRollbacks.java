package dev.meshkeep.history.postgres;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.postgres.Columns;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.postgres.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The rollbacks of which the projection may have only a part. Its writer notes their versions as they come. */
public final class UnconfirmedRollbacks {
    private UnconfirmedRollbacks() {}

    /**
     * Forgets them, if the projection has them whole. Several processes may do so at once.
     *
     * @param noneFromNow gives what tells, later, that no rollback is under way or has been applied since
     */
    public static void confirm(Freshness freshness, Supplier<BooleanSupplier> noneFromNow) {
        if (!freshness.database().transact(UnconfirmedRollbacks::exist)) return;
        BooleanSupplier noneSince = noneFromNow.get();
        try (Sql sql = freshness.caughtUp().begin(Sql.LONG_PATIENCE)) {
            sql.update("delete from unconfirmed_rollback");
            if (noneSince.getAsBoolean()) sql.commit();
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    /** Without their states. */
    static List<Version> versions(Sql sql) throws SQLException {
        if (!exist(sql)) return List.of();
        return sql.list(
                "select %s from history join unconfirmed_rollback using (key, log_offset)"
                        .formatted(Columns.NAMES_WITHOUT_STATE),
                Columns::read);
    }

    private static boolean exist(Sql sql) throws SQLException {
        return sql.hasTable("unconfirmed_rollback")
                && sql.number("select count(*) from (select from unconfirmed_rollback limit 1) first") > 0;
    }
}
