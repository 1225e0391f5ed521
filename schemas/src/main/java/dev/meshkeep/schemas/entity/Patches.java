package dev.meshkeep.schemas.entity;

import dev.meshkeep.schemas.event.Addition;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StoredState;
import dev.meshkeep.state.StoredValue;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks and applies an operator's change: in a tool to a stored entity, and in a worker to a live one. */
public final class Patches {
    private static final SchemaCatalog NO_SCHEMAS = new SchemaCatalog();
    private static final Set<String> COMPARED_APART = Set.of("location", "motion", "state");

    /** The positions, in a motion, of the position, the rotation and the velocity. */
    private static final int[] MOTION_PARTS = {0, 3, 7, 10};

    private Patches() {}

    /** The entries of the state that a patch sets, removes or adds to. */
    public static Set<String> entriesOf(Patch patch) {
        Set<String> names = setOrRemoved(patch);
        patch.getAdds().forEach(addition -> names.add(addition.getEntry()));
        return names;
    }

    /** The entries that a patch sets or removes, and that no longer have the value that its editor saw. */
    public static List<String> entriesChangedSince(Patch patch, Entity present, SchemaCatalog catalog) {
        if (entriesOf(patch).isEmpty()) return List.of();
        StoredState seen = parse(patch.getSeen(), NO_SCHEMAS);
        StoredState now = parse(present, catalog);
        if (seen.version() != now.version()) return List.of(StateBlob.VERSION_ENTRY);
        return setOrRemoved(patch).stream()
                .filter(name -> !areEqual(seen.values().get(name), now.values().get(name)))
                .toList();
    }

    /**
     * Whether what differs between seen and wanted, the state apart, is still as it was seen. Play changes the motion all the
     * time and nothing is lost with it, so it is not compared; but it means something only in its own place.
     */
    public static boolean recordIsAsSeen(Entity seen, Entity wanted, Entity present) {
        return changedFields(seen, wanted).allMatch(at -> seen.get(at).equals(present.get(at)))
                && (!moves(seen, wanted) || seen.getLocation().equals(present.getLocation()));
    }

    public static boolean fits(Patch patch, Entity present, SchemaCatalog catalog) {
        return recordIsAsSeen(patch.getSeen(), patch.getWanted(), present)
                && entriesChangedSince(patch, present, catalog).isEmpty();
    }

    /** The present entity with what differs between seen and wanted, the state apart. */
    public static Entity mergeRecord(Entity seen, Entity wanted, Entity present) {
        Entity merged = Entities.copy(present);
        changedFields(seen, wanted).forEach(at -> merged.put(at, wanted.get(at)));
        if (!moves(seen, wanted)) return merged;
        Motion motion = Motion.newBuilder(present.getMotion()).build();
        for (int part = 0; part < MOTION_PARTS.length - 1; part++) {
            int[] fields =
                    IntStream.range(MOTION_PARTS[part], MOTION_PARTS[part + 1]).toArray();
            if (Arrays.stream(fields)
                    .allMatch(at ->
                            seen.getMotion().get(at).equals(wanted.getMotion().get(at)))) continue;
            for (int at : fields) motion.put(at, wanted.getMotion().get(at));
        }
        merged.setLocation(wanted.getLocation());
        merged.setMotion(motion);
        return merged;
    }

    /** The entity after a patch that {@link #fits}. Throws {@link IllegalArgumentException} if a sum cannot be stored. */
    public static Entity apply(Patch patch, Entity present, SchemaCatalog catalog) {
        Entity patched = mergeRecord(patch.getSeen(), patch.getWanted(), present);
        if (entriesOf(patch).isEmpty()) return patched;
        StoredState state = parse(present, catalog);
        Map<String, StoredValue> wanted = parse(patch.getWanted(), NO_SCHEMAS).values();
        state.values()
                .keySet()
                .removeIf(
                        name -> !wanted.containsKey(name) && setOrRemoved(patch).contains(name));
        state.values().putAll(wanted);
        for (Addition addition : patch.getAdds()) {
            state.values().compute(addition.getEntry(), (name, value) -> sum(name, value, addition.getAmount()));
        }
        patched.setState(ByteBuffer.wrap(state.toBlob()));
        return patched;
    }

    /** Some entries of a state, in a blob that spells out their shapes, so that it can be read without any schema. */
    public static ByteBuffer excerpt(StoredState state, Set<String> names) {
        StoredState part = StoredState.parse(new byte[0], "", NO_SCHEMAS);
        part.become(state.version(), null);
        state.values().forEach((name, value) -> {
            Shape shape = value.shape();
            if (names.contains(name))
                part.values()
                        .put(
                                name,
                                shape == null
                                        ? StoredValue.unlabelled(value.bytes())
                                        : StoredValue.of(value.bytes(), shape));
        });
        return ByteBuffer.wrap(part.toBlob());
    }

    public static StoredState parse(Entity entity, SchemaCatalog catalog) {
        return StoredState.parse(StateBlob.bytesOf(entity.getState()), entity.getTypeName(), catalog);
    }

    private static Set<String> setOrRemoved(Patch patch) {
        Set<String> names =
                new TreeSet<>(parse(patch.getSeen(), NO_SCHEMAS).values().keySet());
        names.addAll(parse(patch.getWanted(), NO_SCHEMAS).values().keySet());
        return names;
    }

    private static boolean areEqual(@Nullable StoredValue seen, @Nullable StoredValue present) {
        if (seen == null || present == null) return seen == null && present == null;
        Shape shape = present.shape();
        try {
            return Arrays.equals(shape == null ? seen.bytes() : seen.bytesFor(shape), present.bytes());
        } catch (StateException incomparable) {
            return false;
        }
    }

    private static StoredValue sum(String name, @Nullable StoredValue value, String amount) {
        Shape shape = value == null ? null : value.likelyShape();
        if (value == null || shape == null || !(Shapes.codecOf(shape).decode(value.bytes()) instanceof Number number)) {
            throw new IllegalArgumentException("the field %s holds no number to add to".formatted(name));
        }
        Codec<Object> codec = Shapes.codecOf(shape);
        try {
            byte[] bytes = codec.encode(new BigDecimal(number.toString()).add(new BigDecimal(amount)));
            if (!Double.isFinite(((Number) codec.decode(bytes)).doubleValue()))
                throw new StateException("it is out of range");
            return StoredValue.of(bytes, shape);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the field %s is %s, of type %s, and cannot take %s more: %s"
                            .formatted(name, number, Shapes.nameOf(shape), amount, e.getMessage()),
                    e);
        }
    }

    private static boolean moves(Entity seen, Entity wanted) {
        return !seen.getLocation().equals(wanted.getLocation())
                || !seen.getMotion().equals(wanted.getMotion());
    }

    private static IntStream changedFields(Entity seen, Entity wanted) {
        return Entity.getClassSchema().getFields().stream()
                .filter(field -> !COMPARED_APART.contains(field.name()))
                .mapToInt(field -> field.pos())
                .filter(at -> !seen.get(at).equals(wanted.get(at)));
    }
}
