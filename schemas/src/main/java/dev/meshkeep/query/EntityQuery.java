package dev.meshkeep.query;

import dev.meshkeep.schemas.Limits;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A question about the stored entities. Immutable: each method gives a changed copy.
 *
 * <pre>{@code
 * EntityQuery.of("player").where("level", AT_LEAST, 10).sortDescending("gold").limit(100)
 * }</pre>
 *
 * @param type empty for all types, which have only the record's own fields in common
 * @param search a part of the key or the display name, in any letter case
 * @param where every one must hold
 * @param sort fields, each with a minus before it for descending order. Keys break ties, in the first one's direction.
 * @param select the fields that the rows are to have, or none for all
 * @param after empty at the start, and then the {@link QueryPage#after} of the page before
 */
public record EntityQuery(
        String type,
        String search,
        List<Condition> where,
        List<String> sort,
        List<String> select,
        int limit,
        String after) {
    public static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 10_000;
    private static final int MAX_CONDITIONS = 32;
    private static final int MAX_SORT_FIELDS = 4;
    private static final int MAX_SELECTED = 256;

    public EntityQuery {
        Limits.checkText("type", type);
        Limits.checkText("search", search);
        where = bounded("conditions", where, MAX_CONDITIONS);
        sort = bounded("fields to sort by", sort, MAX_SORT_FIELDS);
        select = bounded("selected fields", select, MAX_SELECTED);

        Stream.concat(sort.stream(), select.stream()).forEach(field -> Limits.checkKey("field", field));
        if (limit < 1 || limit > MAX_LIMIT)
            throw new IllegalArgumentException("the limit %d is not from 1 to %d".formatted(limit, MAX_LIMIT));
    }

    /** The first 100 entities of a type, in the order of their keys. */
    public static EntityQuery of(String type) {
        return new EntityQuery(type, "", List.of(), List.of(), List.of(), DEFAULT_LIMIT, "");
    }

    public static EntityQuery ofAllTypes() {
        return of("");
    }

    /** See {@link Condition#of}. */
    public EntityQuery where(String field, Operator operator, @Nullable Object value) {
        return where(Condition.of(field, operator, value));
    }

    public EntityQuery where(Condition condition) {
        return new EntityQuery(type, search, with(where, condition), sort, select, limit, after);
    }

    public EntityQuery search(String part) {
        return new EntityQuery(type, part, where, sort, select, limit, after);
    }

    /** Entities without a value come last. A further call breaks ties. */
    public EntityQuery sortAscending(String field) {
        return new EntityQuery(type, search, where, with(sort, field), select, limit, after);
    }

    public EntityQuery sortDescending(String field) {
        return sortAscending("-" + field);
    }

    public EntityQuery select(String... fields) {
        return new EntityQuery(type, search, where, sort, List.of(fields), limit, after);
    }

    public EntityQuery limit(int most) {
        return new EntityQuery(type, search, where, sort, select, most, after);
    }

    public EntityQuery after(String cursor) {
        return new EntityQuery(type, search, where, sort, select, limit, cursor);
    }

    static <T> List<T> bounded(String what, List<T> items, int most) {
        if (items.size() > most)
            throw new IllegalArgumentException(
                    "there are %d %s, over the limit of %d".formatted(items.size(), what, most));
        if (items.stream().anyMatch(Objects::isNull))
            throw new IllegalArgumentException("one of the %s is null".formatted(what));
        return List.copyOf(items);
    }

    private static <T> List<T> with(List<T> items, T more) {
        return Stream.concat(items.stream(), Stream.of(more)).toList();
    }
}
