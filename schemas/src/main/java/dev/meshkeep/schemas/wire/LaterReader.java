package dev.meshkeep.schemas.wire;

import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.event.EventModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.DatumReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a later release wrote. Avro's own resolution drops an unknown field in silence, and calls an unknown branch
 * malformed; either would let two releases judge one request differently. This gives the event only if nothing that
 * matters is lost: each unknown field has its default, or the later schema marks the addition as ignorable.
 */
final class LaterReader<T> implements ValueReader<T> {
    /** The property of a field, an enum or a body's record that lets an earlier release pass over what is new in it. */
    static final String IGNORABLE = "ignorable";

    private final Schema later;
    private final Schema own;
    private final boolean ignoresAll;
    private final DatumReader<Object> generic;

    /** @param ignoresAll for a reader on which nothing rests that it does not know */
    LaterReader(Schema later, Schema own, boolean ignoresAll) {
        this.later = later;
        this.own = own;
        this.ignoresAll = ignoresAll;
        generic = new GenericDatumReader<>(later);
    }

    static boolean isIgnorable(JsonProperties addition) {
        return Objects.equals(addition.getObjectProp(IGNORABLE), true);
    }

    @Override
    @SuppressWarnings("unchecked") // Our own schema is that of T.
    public T read(byte[] value, int offset) {
        Object datum = Datums.readWhole(generic, own.getName(), value, offset);
        return (T) Objects.requireNonNull(convert(datum, later, own));
    }

    private @Nullable Object convert(@Nullable Object datum, Schema from, Schema to) {
        if (from.getType() != to.getType())
            throw new LaterReleaseException("a %s for a %s".formatted(from.getName(), to.getName()));
        if (from.isUnion()) return branch(datum, from, to);
        if (datum == null) return null;
        return switch (from.getType()) {
            case RECORD -> record((IndexedRecord) datum, from, to);
            case ENUM -> symbol(datum.toString(), from, to);
            case STRING -> datum.toString();
            case ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (Object item : (List<?>) datum)
                    items.add(convert(item, from.getElementType(), to.getElementType()));
                yield items;
            }
            case MAP -> {
                Map<String, @Nullable Object> entries = new HashMap<>();
                ((Map<?, ?>) datum)
                        .forEach((key, item) ->
                                entries.put(key.toString(), convert(item, from.getValueType(), to.getValueType())));
                yield entries;
            }
            default -> datum;
        };
    }

    private Object record(IndexedRecord datum, Schema from, Schema to) {
        IndexedRecord event = (IndexedRecord) EventModel.INSTANCE.newRecord(null, to);
        for (Schema.Field field : from.getFields()) {
            Schema.Field known = to.getField(field.name());
            Object value = datum.get(field.pos());
            if (known != null) {
                event.put(known.pos(), convert(value, field.schema(), known.schema()));
            } else if (!field.hasDefaultValue()
                    || !Objects.equals(value, GenericData.get().getDefaultValue(field))) {
                requireIgnorable(field, "the field %s.%s".formatted(from.getName(), field.name()));
            }
        }
        // A build from another branch may have published a schema that lacks one of ours.
        for (Schema.Field field : to.getFields()) {
            if (from.getField(field.name()) == null) {
                event.put(
                        field.pos(),
                        EventModel.INSTANCE.deepCopy(field.schema(), EventModel.INSTANCE.getDefaultValue(field)));
            }
        }
        return event;
    }

    /** An ignorable body stays a generic record, which matches none of the classes that its reader looks for. */
    private @Nullable Object branch(@Nullable Object datum, Schema from, Schema to) {
        Schema branch = from.getTypes().get(GenericData.get().resolveUnion(from, datum));
        Integer known = to.getIndexNamed(branch.getFullName());
        if (known != null) return convert(datum, branch, to.getTypes().get(known));
        requireIgnorable(branch, "the %s %s".formatted(own.getName(), branch.getName()));
        return datum;
    }

    private Object symbol(String symbol, Schema from, Schema to) {
        if (to.hasEnumSymbol(symbol)) return EventModel.INSTANCE.createEnum(symbol, to);
        String what = "the %s %s".formatted(from.getName(), symbol);
        if (to.getEnumDefault() == null) throw new LaterReleaseException(what);
        requireIgnorable(from, what);
        return EventModel.INSTANCE.createEnum(to.getEnumDefault(), to);
    }

    private void requireIgnorable(JsonProperties addition, String what) {
        if (!ignoresAll && !isIgnorable(addition)) throw new LaterReleaseException(what);
    }
}
