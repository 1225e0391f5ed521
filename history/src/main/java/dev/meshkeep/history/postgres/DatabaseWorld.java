package dev.meshkeep.history.postgres;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.postgres.Columns;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.ProjectionState;
import dev.meshkeep.checkpoint.postgres.SchemaTable;
import dev.meshkeep.checkpoint.postgres.Sql;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.TornSaves;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.state.SchemaCatalog;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The world as one transaction sees it in the projection: as it is, or as the history had it at a time. */
public final class DatabaseWorld implements World {
    private static final long NOW = Long.MAX_VALUE;
    private static final String LAST_BY_KEY =
            "select distinct on (key) %s from history where logged_at_ms <= ? %%s order by key desc, log_offset desc"
                    .formatted(Columns.NAMES);

    private static final String IS_MESSAGE = "type_name = '" + MessageRecords.TYPE + "'";
    /** A mailbox is in the order of the log, and an import keeps the order that it is given. */
    private static final String IN_ORDER = "select %s from %%s m order by log_offset".formatted(Columns.NAMES);

    private static final int MAX_MESSAGE_BYTES = 3 * Limits.MAX_BODY_BYTES;

    private final Sql sql;
    private final long untilMs;
    private final Origin origin;
    private final long maxStateBytes;
    private final TornSaves.Hidden hidden;
    private String position = "";

    private DatabaseWorld(Sql sql, long untilMs) throws SQLException {
        this.sql = sql;
        this.untilMs = untilMs;
        sql.update("set transaction isolation level repeatable read, read only");
        ProjectionState state = ProjectionState.read(sql);
        if (!state.complete()) throw new UnavailableException("the PostgreSQL projection is only partly built");
        long newestMs = sql.number("select max(logged_at_ms) from history where logged_at_ms <= ?", untilMs);
        origin = new Origin(
                "postgres", untilMs == NOW ? Math.max(state.syncedAt(), newestMs) : untilMs, state.worldId());
        maxStateBytes = sql.number("select max(octet_length(state)) from " + (untilMs == NOW ? "entity" : "history"));
        TornSaves torn = new TornSaves();
        atomicSaves(sql, newestMs - TornSaves.SETTLED_AFTER_MS, untilMs, torn::see);
        hidden = torn.resolve(
                new BeforeCut(sql, untilMs), untilMs == NOW ? UnconfirmedRollbacks.versions(sql) : List.of());
    }

    /** The world as the projection last had it. This needs no Kafka. */
    public static World now(Database database) {
        return at(database, NOW);
    }

    static World at(Database database, long timeMs) {
        try {
            Sql sql = database.begin(Sql.LONG_PATIENCE);
            try {
                return new DatabaseWorld(sql, timeMs);
            } catch (SQLException | RuntimeException e) {
                sql.close();
                throw e;
            }
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    static void messages(Sql sql, long afterMs, Set<String> keys, Consumer<Version> action) throws SQLException {
        sql.stream(
                "select %s from history where key = any(?) and logged_at_ms > ? order by log_offset"
                        .formatted(Columns.NAMES),
                MAX_MESSAGE_BYTES,
                row -> action.accept(Columns.read(row)),
                keys,
                afterMs);
    }

    /** Meets the versions of atomic saves in a span of time, in order and without their states. */
    static void atomicSaves(Sql sql, long afterMs, long untilMs, Consumer<Version> action) throws SQLException {
        sql.stream(
                "select %s from history where logged_at_ms > ? and logged_at_ms <= ? and atomic_save is not null order by logged_at_ms"
                        .formatted(Columns.NAMES_WITHOUT_STATE),
                16 << 10,
                row -> action.accept(Columns.read(row)),
                afterMs,
                untilMs);
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public SchemaCatalog schemas() {
        try {
            return SchemaTable.read(sql);
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    @Override
    public List<Version> leftOut() {
        return hidden.saves();
    }

    @Override
    public String position() {
        return "the row of " + position;
    }

    @Override
    public void forEach(Consumer<Row> action) {
        Consumer<Version> deliver = version -> {
            position = version.key();
            if (!version.isDeleted()) action.accept(new Row(version.key(), version.record()));
        };
        Sql.RowVisitor unlessTorn = row -> {
            Version version = Columns.read(row);
            if (!hidden.from().containsKey(version.key())) deliver.accept(version);
        };
        try {
            if (untilMs == NOW) {
                sql.stream("select " + Columns.NAMES + " from entity", maxStateBytes, unlessTorn);
                if (sql.hasTable("message")) sql.stream(IN_ORDER.formatted("message"), MAX_MESSAGE_BYTES, unlessTorn);
            } else {
                sql.stream(LAST_BY_KEY.formatted("and not " + IS_MESSAGE), maxStateBytes, unlessTorn, untilMs);
                String last = "(select * from (%s) last where change <> 'DELETED')"
                        .formatted(LAST_BY_KEY.formatted("and " + IS_MESSAGE));
                sql.stream(IN_ORDER.formatted(last), MAX_MESSAGE_BYTES, unlessTorn, untilMs);
            }
            Set<String> found = new HashSet<>();
            for (Version first : hidden.from().values()) {
                String before = LAST_BY_KEY.formatted("and key = ? and log_offset < ?");
                for (Version version : sql.list(before, Columns::read, untilMs, first.key(), first.offset())) {
                    found.add(version.key());
                    deliver.accept(version);
                }
            }
            hidden.requireEarlier(found);
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    @Override
    public void close() {
        try {
            sql.close();
        } catch (SQLException e) {
            throw Sql.unavailable(e);
        }
    }

    private record BeforeCut(Sql sql, long untilMs) implements TornSaves.Log {
        @Override
        public Set<TornSaves.Member> unreached(Set<TornSaves.Member> members) {
            Set<TornSaves.Member> unreached = new HashSet<>();
            try {
                for (TornSaves.Member member : members) {
                    List<Version> last = sql.list(
                            LAST_BY_KEY.formatted("and key = ?") + " limit 1", Columns::read, untilMs, member.key());
                    boolean reached = last.stream().anyMatch(version -> TornSaves.reaches(member, version))
                            || sql.number(
                                            "select count(*) from erased where key_hash = ? and erased_at_ms >= ?",
                                            Erasures.hashOf(member.key()),
                                            member.savedAt())
                                    > 0;
                    if (!reached) unreached.add(member);
                }
                return unreached;
            } catch (SQLException e) {
                throw Sql.unavailable(e);
            }
        }

        @Override
        public void atomicSavesAfter(long timeMs, Consumer<Version> action) {
            try {
                atomicSaves(sql, timeMs, untilMs, action);
            } catch (SQLException e) {
                throw Sql.unavailable(e);
            }
        }
    }
}
