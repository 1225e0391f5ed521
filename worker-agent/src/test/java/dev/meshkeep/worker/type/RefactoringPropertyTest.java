package dev.meshkeep.worker.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A record goes through builds whose shapes change at random. An entity is a map from field names to values. */
class RefactoringPropertyTest {
    private static final int SEEDS = 1_500;

    private record Build(Map<String, Shape> fields, StateCodec definition) {}

    private final SchemaCatalog catalog = new SchemaCatalog();

    @Test
    void theCommonChangesJustWork() {
        for (long seed = 0; seed < SEEDS; seed++)
            assertThat(run(seed, true)).as("refusals of seed %d", seed).isZero();
    }

    @Test
    void anyChangeIsReadRightOrRefusedByName() {
        long refused = LongStream.range(0, SEEDS).map(seed -> run(seed, false)).sum();
        assertThat(refused).as("of %d loads", 6 * SEEDS).isBetween(SEEDS / 2L, 5L * SEEDS);
    }

    /** Returns how many builds refused the record. */
    private int run(long seed, boolean common) {
        Random random = new Random(seed);
        RandomShapes shapes = new RandomShapes(random);
        Map<String, Shape> all = new TreeMap<>();
        for (int i = 0; i < 4; i++) all.put(shapes.newName(), shapes.shape(3));
        Map<String, Object> saved = new HashMap<>();
        all.forEach((name, shape) -> saved.put(name, shapes.value(shape)));
        byte[] blob = write(build(all, random), saved, Map.of());
        int refusals = 0;
        for (int step = 0; step < 6; step++) {
            String changed = List.copyOf(all.keySet()).get(random.nextInt(all.size()));
            all.put(changed, shapes.changed(all.get(changed), common || random.nextBoolean()));
            // A build that lacks a field carries it along for a later one.
            Map<String, Shape> declared = new TreeMap<>(all);
            if (step % 2 == 0) declared.remove(List.copyOf(all.keySet()).get(random.nextInt(all.size())));
            Build build = build(declared, random);
            Map<String, Object> loaded = new HashMap<>();
            try {
                Map<String, byte[]> carried = build.definition.read(blob, "thing", catalog, loaded);
                assertThat(loaded.keySet()).as("seed %d", seed).isEqualTo(declared.keySet());
                loaded.forEach((name, value) -> assertThat(isSame(saved.get(name), value))
                        .as("seed %d: %s was saved as %s, and loaded as %s", seed, name, saved.get(name), value)
                        .isTrue());
                blob = write(build, loaded, carried);
                saved.putAll(loaded);
            } catch (StateException refused) {
                assertThat(refused)
                        .as("seed %d", seed)
                        .hasMessageMatching("(?s)thing, field \\w+\\.n\\d+: .*add an upgrade for it");
                refusals++;
            }
        }
        return refusals;
    }

    /** Each field is in a class of its own choosing. */
    @SuppressWarnings("unchecked")
    private Build build(Map<String, Shape> fields, Random random) {
        List<Entry> entries = new ArrayList<>();
        fields.forEach((name, shape) -> entries.add(Entry.field(
                "Class%d.%s".formatted(random.nextInt(3), name),
                true,
                Shapes.codecOf(shape),
                new Accessor<>(
                        entity -> ((Map<String, Object>) entity).get(name),
                        (entity, value) -> ((Map<String, Object>) entity).put(name, value)))));
        Collections.shuffle(entries, random);
        StateCodec definition =
                new StateCodec(List.of("thing"), Lifetime.BY_KEY, entries, Evolution.NONE, List.of(), null);
        catalog.add(definition.schema());
        return new Build(fields, definition);
    }

    private static byte[] write(Build build, Map<String, Object> entity, Map<String, byte[]> carried) {
        StateBlob.Builder blob = new StateBlob.Builder();
        build.definition.write(entity, carried, blob);
        return blob.build();
    }

    /** A component may be new, and may be gone only if it held nothing. */
    private static boolean isSame(Object saved, Object loaded) {
        if (saved instanceof Number a && loaded instanceof Number b) return exact(a).compareTo(exact(b)) == 0;
        if (saved instanceof List<?> a && loaded instanceof List<?> b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> isSame(a.get(i), b.get(i)));
        }
        if (saved instanceof Map<?, ?> a && loaded instanceof Map<?, ?> b) {
            return a.keySet().stream()
                            .allMatch(name ->
                                    b.containsKey(name) ? isSame(a.get(name), b.get(name)) : isBlank(a.get(name)))
                    && b.keySet().stream().allMatch(name -> a.containsKey(name) || isBlank(b.get(name)));
        }
        return Objects.equals(saved, loaded);
    }

    /** Any constant passes, since its value does not say whether it is the first. */
    private static boolean isBlank(Object value) {
        if (value instanceof Map<?, ?> map) return map.values().stream().allMatch(RefactoringPropertyTest::isBlank);
        if (value instanceof List<?> list) return list.isEmpty() || list.equals(List.of(0f, 0f, 0f));
        if (value instanceof Number number) return number.doubleValue() == 0;
        return value == null || value.toString().matches("|false|n\\d+|[0-]{36}");
    }

    private static BigDecimal exact(Number number) {
        return number instanceof Float || number instanceof Double
                ? new BigDecimal(number.doubleValue())
                : BigDecimal.valueOf(number.longValue());
    }
}
