package dev.meshkeep.query.engine;

import dev.meshkeep.query.Condition;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.Operator;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A query that is checked against its type, and bound to the fields that it names. Safe on any thread. */
public final class CompiledQuery {
    private final EntityQuery query;
    private final TypeFields type;
    private final List<Criterion> criteria;
    private final Ordering ordering;
    private final String search;
    private final Set<String> selected;
    /** A state of a lower version has yet to be upgraded. It is 1 if the query itself chooses among the versions. */
    private final int presentVersion;

    /** Throws an {@link IllegalArgumentException} at a field or value that the type does not have. */
    public CompiledQuery(EntityQuery query, TypeFields type) {
        this.query = query;
        this.type = type;
        criteria = query.where().stream()
                .map(condition -> new Criterion(condition, type.field(condition.field())))
                .toList();
        presentVersion =
                criteria.stream().anyMatch(criterion -> criterion.field().path().equals(Field.TYPE_VERSION))
                        ? 1
                        : type.version();
        ordering = new Ordering(query, type);
        search = Literal.folded(query.search());
        selected = query.select().stream()
                .map(field -> field.startsWith(".") ? Field.own(field).path() : type.nameOf(field))
                .collect(Collectors.toSet());
    }

    public EntityQuery query() {
        return query;
    }

    public TypeFields type() {
        return type;
    }

    public Ordering ordering() {
        return ordering;
    }

    public boolean concerns(String typeName) {
        return query.type().isEmpty() || type.typeNames().contains(typeName);
    }

    private boolean concerns(String key, EntityRecord record) {
        Entity entity = record.getEntity();
        return record.getChange() != Change.DELETED
                && !entity.getWreck()
                && !MessageRecords.isKey(key)
                && concerns(entity.getTypeName());
    }

    /** Whether the game may load other values from this record than the query sees. Throws as {@link #matches} does. */
    public boolean isNotUpgraded(String key, EntityRecord record) {
        return presentVersion > 1 && concerns(key, record) && Field.typeVersionOf(record) < presentVersion;
    }

    /** The stretches of an index of {@link Field#TYPE_VERSION} that have such records, if there can be any. */
    public List<Range> rangesNotUpgraded() {
        if (presentVersion == 1) return List.of();
        return new Criterion(
                        Condition.of(Field.TYPE_VERSION, Operator.LESS_THAN, presentVersion),
                        Field.own(Field.TYPE_VERSION))
                .ranges()
                .orElseThrow();
    }

    /** Throws a {@code StateException} if it needs a field of a state that cannot be read. */
    public boolean matches(String key, EntityRecord record) {
        Entity entity = record.getEntity();
        if (!concerns(key, record)) return false;
        if (!search.isEmpty()
                && !Literal.folded(key).contains(search)
                && !Literal.folded(entity.getName()).contains(search)) return false;
        for (Criterion criterion : criteria) {
            if (!criterion.holds(key, record)) return false;
        }
        return true;
    }

    /** The value that a condition demands of one of the record's own fields. */
    public Optional<String> demanded(String field, Operator operator) {
        return query.where().stream()
                .filter(condition -> condition.field().equals(field) && condition.operator() == operator)
                .flatMap(condition -> condition.values().stream())
                .findFirst();
    }

    /** The fields of which an index could be of use. */
    public List<Field> fields() {
        return Stream.concat(ordering.first().stream(), criteria.stream().map(Criterion::field))
                .toList();
    }

    /** The fields whose index would narrow the search: to single values, or else to ranges of them. */
    public List<Field> narrowing(boolean byEquality) {
        return criteria.stream()
                .filter(criterion -> criterion.ranges().isPresent() && criterion.isEquality() == byEquality)
                .map(Criterion::field)
                .toList();
    }

    /** The stretches of a field's index that have every match. */
    public List<Range> rangesOf(Field field) {
        return criteria.stream()
                .filter(criterion -> criterion.field().path().equals(field.path()))
                .flatMap(criterion -> criterion.ranges().stream())
                .reduce(List.of(Range.VALUES, Range.ABSENT), Range::common);
    }

    /** The same for the first field to sort by, from the cursor on and in the answer's order. */
    public List<Range> rangesInOrder() {
        return ordering.walk(rangesOf(ordering.first().orElseThrow()));
    }

    boolean selects(String field) {
        return selected.isEmpty() || selected.contains(field);
    }
}
