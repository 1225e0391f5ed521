package dev.meshkeep.query.engine;

import dev.meshkeep.query.Condition;
import dev.meshkeep.query.Operator;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.state.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A condition, bound to its field. It holds if any of the field's values meets it, and {@code !=} if none is equal. */
final class Criterion {
    private final Field field;
    private final Operator operator;
    private final boolean asksForNull;
    private final String folded;

    /** The sort keys that meet it, in order. For {@code !=} they are those that do not. */
    private final List<Range> ranges;

    /** An index has only the start of a long text, which cannot be compared with a longer one. */
    private final boolean fitsIndex;

    Criterion(Condition condition, Field field) {
        this.field = field;
        operator = condition.operator();
        asksForNull = condition.values().isEmpty() && operator != Operator.ONE_OF;
        folded = operator == Operator.CONTAINS
                ? Literal.folded(condition.values().get(0))
                : "";
        SortedSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        condition.values().forEach(text -> meaningsOf(text).forEach(value -> keys.add(SortKeys.of(value))));
        fitsIndex = keys.stream().allMatch(key -> key.length < SortKeys.MAX_SORTED_BYTES);
        ranges = merged(keys.stream().map(this::rangeOf).toList());
    }

    Field field() {
        return field;
    }

    boolean isEquality() {
        return operator == Operator.EQUAL_TO || operator == Operator.ONE_OF;
    }

    /** The stretches of an index that have every match, if they are less than all of it. */
    Optional<List<Range>> ranges() {
        if (operator == Operator.CONTAINS || operator == Operator.NOT_EQUAL_TO || !fitsIndex) return Optional.empty();
        return Optional.of(asksForNull ? List.of(Range.ABSENT) : ranges);
    }

    boolean holds(String key, EntityRecord record) {
        List<Object> values = field.values(key, record);
        if (asksForNull) return values.isEmpty() == (operator == Operator.EQUAL_TO);
        boolean isMet = false;
        for (int i = 0; i < values.size() && !isMet; i++) isMet = meets(values.get(i));
        return operator == Operator.NOT_EQUAL_TO ? !isMet && !values.isEmpty() : isMet;
    }

    private boolean meets(Object value) {
        if (operator == Operator.CONTAINS)
            return value instanceof String text && Literal.folded(text).contains(folded);
        byte[] key = SortKeys.of(value);
        int at = Collections.binarySearch(
                ranges, new Range(key, key), (a, b) -> Arrays.compareUnsigned(a.from(), b.from()));
        return at >= 0 || (at < -1 && ranges.get(-at - 2).contains(key));
    }

    /** One for each type that builds have given the field. */
    private List<Object> meaningsOf(String text) {
        if (operator == Operator.CONTAINS || operator == Operator.STARTS_WITH) {
            if (field.leaves().stream().anyMatch(Literal::isText)) return List.of(text);
            throw new IllegalArgumentException("%s is for text, and %s is of type %s"
                    .formatted(
                            operator.symbol(),
                            field.path(),
                            Shapes.nameOf(field.leaves().get(0))));
        }
        List<Object> meanings = field.leaves().stream()
                .flatMap(leaf -> Stream.ofNullable(Literal.of(leaf, text)))
                .toList();
        if (meanings.isEmpty()) Literal.check(field.leaves().get(0), field.path(), text);
        return meanings;
    }

    private Range rangeOf(byte[] value) {
        Range kind = Range.kindOf(value);
        return switch (operator) {
            case EQUAL_TO, NOT_EQUAL_TO, ONE_OF, CONTAINS -> Range.only(value);
            case STARTS_WITH -> Range.only(Arrays.copyOf(value, value.length - 1));
            case LESS_THAN -> new Range(kind.from(), value);
            case AT_MOST -> new Range(kind.from(), SortKeys.past(value));
            case GREATER_THAN -> new Range(SortKeys.past(value), kind.until());
            case AT_LEAST -> new Range(value, kind.until());
        };
    }

    /** A long and a double may read one number differently, and their ranges then overlap. */
    private static List<Range> merged(List<Range> ordered) {
        List<Range> merged = new ArrayList<>();
        for (Range range : ordered) {
            int last = merged.size() - 1;
            if (last >= 0 && !merged.get(last).and(range).isEmpty())
                merged.set(last, new Range(merged.get(last).from(), range.until()));
            else merged.add(range);
        }
        return merged;
    }
}
