package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.sidecar.protocol.Convert;
import dev.meshkeep.sidecar.protocol.Converted;
import dev.meshkeep.sidecar.protocol.Entry;
import dev.meshkeep.sidecar.protocol.Layout;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StoredValue;
import dev.meshkeep.worker.type.Evolution;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has a game run the upgrades and downgrades of one type. */
record Conversions(Outlet outlet, boolean isMessage, int type) {
    private static final int MAX_VERSION = 10_000;

    Evolution evolutionOf(Layout layout) {
        int version = layout.getVersion();
        if (layout.getOldestDowngrade() < 1 || layout.getOldestDowngrade() > version || version > MAX_VERSION) {
            throw new IllegalArgumentException(
                    "a version is from 1 to %d, and its oldest downgrade from 1 to itself, not %d and %d"
                            .formatted(MAX_VERSION, version, layout.getOldestDowngrade()));
        }
        return new Evolution(
                version,
                stepsFrom(1, version, lower -> values -> convert(lower, lower + 1, values)),
                stepsFrom(layout.getOldestDowngrade(), version, lower -> values -> convert(lower + 1, lower, values)),
                layout.getRenamed(),
                layout.getRemoved());
    }

    private static <T> Map<Integer, T> stepsFrom(int oldest, int version, Function<Integer, T> step) {
        return IntStream.range(oldest, version).boxed().collect(Collectors.toMap(lower -> lower, step));
    }

    private void convert(int from, int to, Map<String, StoredValue> values) {
        List<Entry> sent = Translation.write(values);
        Converted answer = outlet.convert(new Convert(isMessage, type, from, to, sent));
        if (answer.getFailure() != null) throw new StateException(answer.getFailure());
        Map<String, StoredValue> before = Map.copyOf(values);
        values.clear();
        for (Entry entry : answer.getEntries()) {
            // One that was left alone or renamed keeps what the core knows of where it came from.
            Optional<StoredValue> kept = sent.stream()
                    .filter(old -> old.getValue().equals(entry.getValue())
                            && old.getShape().equals(entry.getShape()))
                    .max(Comparator.comparing(old -> old.getName().equals(entry.getName())))
                    .map(old -> before.get(old.getName()));
            values.put(Limits.checkKey("field name", entry.getName()), kept.orElseGet(() -> valueOf(entry)));
        }
    }

    private static StoredValue valueOf(Entry entry) {
        var shape = Translation.read(entry.getShape());
        byte[] bytes = Fields.bytesOf(entry.getValue());
        if (!Shapes.isOpaque(shape)) Fields.check(bytes, shape);
        return StoredValue.of(bytes, shape);
    }
}
