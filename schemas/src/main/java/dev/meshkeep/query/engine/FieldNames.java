package dev.meshkeep.query.engine;

import dev.meshkeep.state.Resolution;
import dev.meshkeep.state.StateSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What queries call a type's entries: {@code Player.gold} is {@code gold}, and a renamed one has its present name. */
final class FieldNames {
    private final Set<String> derived = new HashSet<>();
    private final Map<String, String> renamed;

    /** @param schemas the latest first */
    FieldNames(List<StateSchema> schemas) {
        schemas.forEach(schema -> derived.addAll(schema.info().getDerived()));
        // Two fields of one name, in a class and its parent, keep their classes' names.
        Set<String> ambiguous = new HashSet<>();
        for (StateSchema schema : schemas) {
            schema.info().getEntries().keySet().stream()
                    .collect(Collectors.groupingBy(this::shortened))
                    .values()
                    .stream()
                    .filter(entries -> entries.size() > 1)
                    .forEach(ambiguous::addAll);
        }
        derived.removeAll(ambiguous);
        renamed = new TreeMap<>(
                schemas.isEmpty() ? Map.of() : schemas.get(0).info().getRenamed());
    }

    String of(String entry) {
        return shortened(renamed.getOrDefault(entry, renamed.getOrDefault(shortened(entry), entry)));
    }

    /** The entries that are not simply called by their field's or their own name. */
    Map<String, String> renamed() {
        return renamed;
    }

    private String shortened(String entry) {
        return derived.contains(entry) ? Resolution.fieldOf(entry) : entry;
    }
}
