package dev.meshkeep.history.editing;

import dev.meshkeep.history.versions.State;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.Patches;
import dev.meshkeep.schemas.event.Addition;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StoredState;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What an operator wants of a state, in the values that JSON has.
 *
 * @param set with {@link State.Absent} for a field that is to be removed
 * @param seen what the operator saw of the fields that are set. One that is not named must still be as it is stored now.
 *     Null says that there was no such field, unless it is a value of the field's type.
 */
public record FieldEdits(Map<String, Object> set, Map<String, BigDecimal> add, Map<String, Object> seen) {
    public static final FieldEdits NONE = new FieldEdits(Map.of(), Map.of(), Map.of());

    private static final int MAX_DIGITS = 400;

    public FieldEdits {
        for (String name : seen.keySet()) {
            if (!set.containsKey(name))
                throw new IllegalArgumentException("%s is named as seen, and the edit does not set it".formatted(name));
        }
        add.forEach((name, amount) -> {
            if (set.containsKey(name))
                throw new IllegalArgumentException("the edit both sets %s and adds to it".formatted(name));
            if (amount == null || amount.precision() > MAX_DIGITS || Math.abs((long) amount.scale()) > MAX_DIGITS) {
                throw new IllegalArgumentException(
                        "the amount for %s must be a number of at most %d digits".formatted(name, MAX_DIGITS));
            }
        });
    }

    public static FieldEdits of(
            Map<String, Object> set, List<String> remove, Map<String, BigDecimal> add, Map<String, Object> seen) {
        Map<String, Object> all = new LinkedHashMap<>(set);
        for (String name : remove) {
            if (name == null) throw new IllegalArgumentException("remove takes the names of fields, and no null");
            if (set.containsKey(name) || add.containsKey(name))
                throw new IllegalArgumentException("the edit both changes %s and removes it".formatted(name));
            all.put(name, State.Absent.ENTRY);
        }
        return new FieldEdits(all, add, seen);
    }

    public boolean isEmpty() {
        return set.isEmpty() && add.isEmpty();
    }

    /** The same for a state that has each field in an entry of another name. */
    public FieldEdits byEntry(UnaryOperator<String> entryOf) {
        return new FieldEdits(renamed(set, entryOf), renamed(add, entryOf), renamed(seen, entryOf));
    }

    private static <V> Map<String, V> renamed(Map<String, V> values, UnaryOperator<String> entryOf) {
        Map<String, V> renamed = new LinkedHashMap<>();
        values.forEach((field, value) -> renamed.put(entryOf.apply(field), value));
        if (renamed.size() < values.size())
            throw new IllegalArgumentException("two of %s are one field".formatted(values.keySet()));
        return renamed;
    }

    /**
     * The patch that makes these changes, and those between two records.
     *
     * @param seenRecord the stored entity, with the record's own fields as the operator saw them
     * @param wantedRecord the same as they are to be
     */
    public Patch toPatch(Entity seenRecord, Entity wantedRecord, SchemaCatalog catalog, Editor.Terms terms) {
        Entity before = Entities.copy(seenRecord);
        Entity after = Entities.copy(wantedRecord);
        before.setState(ByteBuffer.allocate(0));
        after.setState(ByteBuffer.allocate(0));
        if (!isEmpty()) {
            State state = State.of(seenRecord, catalog);
            Map<String, Object> asSeen = withRawBytes(state, seen, false);
            asSeen.replaceAll((name, value) -> value == null && !state.isNullable(name) ? State.Absent.ENTRY : value);
            before.setState(excerpt(seenRecord, state.with(asSeen), catalog));
            after.setState(excerpt(seenRecord, state.with(withRawBytes(state, set, true)), catalog));
        }
        List<Addition> amounts = add.entrySet().stream()
                .map(one -> new Addition(one.getKey(), one.getValue().toPlainString()))
                .toList();
        return new Patch(before, after, amounts, terms.by(), terms.reason(), 0L);
    }

    private ByteBuffer excerpt(Entity entity, byte[] blob, SchemaCatalog catalog) {
        return Patches.excerpt(StoredState.parse(blob, entity.getTypeName(), catalog), set.keySet());
    }

    /** Many a word or number happens to be base64, so bytes whose layout is not known have to be marked as such. */
    private static Map<String, Object> withRawBytes(State state, Map<String, Object> values, boolean mustBeMarked) {
        Map<String, Object> plain = new LinkedHashMap<>(values);
        values.forEach((name, value) -> {
            if (value == null || value instanceof State.Absent || !state.isOpaque(name)) return;
            if (value instanceof Map<?, ?> marked
                    && marked.size() == 1
                    && marked.get("base64") instanceof String bytes) {
                plain.put(name, bytes);
            } else if (mustBeMarked) {
                throw new IllegalArgumentException(
                        "no worker has declared the layout of the field %s, so it takes only its bytes, as {\"base64\":\"...\"}"
                                .formatted(name));
            }
        });
        return plain;
    }
}
