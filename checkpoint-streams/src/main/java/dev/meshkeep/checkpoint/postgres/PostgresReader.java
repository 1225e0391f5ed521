package dev.meshkeep.checkpoint.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.schemas.Limits;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the world from its projection. */
public final class PostgresReader implements WorldReader {
    private static final String COLUMNS = Columns.namesWith(
            Map.of("holder", "case when holder in (select incarnation from fenced) then 0 else holder end as holder"));
    private static final String SELECT = "select " + COLUMNS + " from entity where ";

    /** The length of a state is known without fetching it, so a page is cut to size in the database. */
    private static final String PAGE = """
            select * from (
              select *, sum(octet_length(state)) over (order by key) - octet_length(state) as bytes_before
              from (%s %%s order by key limit ?) matches) page
            where bytes_before <= %s order by key""".formatted(SELECT, MAX_PAGE_BYTES);

    private final Freshness freshness;
    private final boolean fresh;

    public PostgresReader(Freshness freshness) {
        this(freshness, true);
    }

    private PostgresReader(Freshness freshness, boolean fresh) {
        this.freshness = freshness;
        this.fresh = fresh;
    }

    @Override
    public String backend() {
        return "postgres";
    }

    @Override
    public Optional<StoredEntity> get(String key) {
        return select(SELECT + "key = ?", comparable(key)).stream().findFirst();
    }

    @Override
    public List<StoredEntity> inContainers(Collection<String> containerIds) {
        return select(SELECT + "container = any(?) and carrier = ''", names(containerIds));
    }

    @Override
    public List<StoredEntity> carriedBy(Collection<String> carrierKeys) {
        return select(SELECT + "carrier = any(?) and carrier <> ''", names(carrierKeys));
    }

    @Override
    public long count() {
        return freshness.read(fresh, sql -> sql.number("select count(*) from entity"));
    }

    @Override
    public long count(String scope, String container) {
        Where where = new Where(Filter.ALL.inScope(scope).inContainer(container.isEmpty() ? null : container), "");
        return freshness.read(
                fresh,
                sql -> sql.number("select count(*) from entity where " + where.text, where.parameters.toArray()));
    }

    @Override
    public ScanPage scan(Filter filter, String after, int limit) {
        if (limit < 1 || limit > MAX_PAGE) {
            throw new IllegalArgumentException("the limit %d is not from 1 to %d".formatted(limit, MAX_PAGE));
        }
        Where where = new Where(filter, after);
        where.parameters.add(limit);
        List<StoredEntity> page = select(PAGE.formatted(where.text), where.parameters.toArray());
        long bytes = page.stream()
                .mapToLong(it -> it.record().getEntity().getState().remaining())
                .sum();
        boolean isCut = page.size() == limit || bytes > MAX_PAGE_BYTES;
        return new ScanPage(page, isCut ? page.get(page.size() - 1).key() : "");
    }

    @Override
    public WorldReader stale() {
        return new PostgresReader(freshness, false);
    }

    private List<StoredEntity> select(String query, Object... parameters) {
        return freshness.read(fresh, sql -> sql.list(query, PostgresReader::stored, parameters));
    }

    private static StoredEntity stored(ResultSet row) throws SQLException {
        Version version = Columns.read(row);
        return new StoredEntity(version.key(), version.record());
    }

    private static List<String> names(Collection<String> names) {
        return names.stream().map(PostgresReader::comparable).toList();
    }

    /** PostgreSQL refuses NUL. Text that nothing stored can have becomes other text that nothing stored can have. */
    public static String comparable(String text) {
        boolean isStorable = text.indexOf(0) < 0 && UTF_8.newEncoder().canEncode(text);
        return isStorable ? text : "\1".repeat(Limits.MAX_TEXT_BYTES + 1);
    }

    private static final class Where {
        final StringBuilder text = new StringBuilder("true");
        final List<Object> parameters = new ArrayList<>();

        Where(Filter filter, String after) {
            String carrier = filter.carrier();
            add("key > ?", after.isEmpty() ? null : after.replaceFirst("(?s)\0.*", ""));
            add("scope = ?", filter.scope());
            add("container = ? and carrier = ''", filter.container());
            add(carrier == null || carrier.isEmpty() ? "carrier = ?" : "carrier = ? and carrier <> ''", carrier);
            add("type_name = ?", filter.typeName());
            add("key >= ?", filter.keyPrefix());
            add("starts_with(key, ?)", filter.keyPrefix());
            add("owned = ?", filter.owned());
        }

        private void add(String condition, @Nullable Object value) {
            if (value == null) return;
            text.append(" and ").append(condition);
            parameters.add(value instanceof String string ? comparable(string) : value);
        }
    }
}
