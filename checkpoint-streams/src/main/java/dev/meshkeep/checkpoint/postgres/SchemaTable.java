package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.state.SchemaCatalog;
import java.sql.SQLException;
import java.util.Map;

/** The projection's copy of the world's schemas. It only grows, so a mesh that was made anew takes none away. */
public final class SchemaTable {
    private final Database database;
    private Map<String, Object> written = Map.of();

    public SchemaTable(Database database) {
        this.database = database;
    }

    /** Does nothing until the projection has made its tables. */
    public void update(SchemaCatalog catalog) {
        Map<String, Object> wanted = catalog.assignments();
        if (wanted.isEmpty()) return;
        written = database.transact(sql -> {
            if (!exists(sql)) return Map.of();
            if (wanted.equals(written) && sql.number("select count(*) from state_schema") >= wanted.size())
                return written;
            for (Map.Entry<String, byte[]> entry : Catalogs.entriesOf(catalog).entrySet()) {
                sql.update(
                        "insert into state_schema values (?, ?) on conflict (key) do update set assignment = excluded.assignment",
                        entry.getKey(),
                        entry.getValue());
            }
            return wanted;
        });
    }

    public static SchemaCatalog read(Sql sql) throws SQLException {
        if (!exists(sql)) return new SchemaCatalog();
        return Catalogs.of(sql.list("select assignment from state_schema order by position", row -> row.getBytes(1)));
    }

    private static boolean exists(Sql sql) throws SQLException {
        return sql.number("select count(to_regclass('state_schema'))") > 0;
    }
}
