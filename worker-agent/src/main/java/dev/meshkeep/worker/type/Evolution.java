package dev.meshkeep.worker.type;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StoredState;
import dev.meshkeep.state.StoredValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a type's entries have changed from build to build.
 *
 * @param upgrades each step by the version that it starts from
 * @param downgrades each step by the version that it ends at
 * @param renamed the present name of an entry by its earlier one
 */
public record Evolution(
        int version,
        Map<Integer, Consumer<Map<String, StoredValue>>> upgrades,
        Map<Integer, Consumer<Map<String, StoredValue>>> downgrades,
        Map<String, String> renamed,
        List<String> removed) {
    public static final Evolution NONE = new Evolution(1, Map.of(), Map.of(), Map.of(), List.of());

    public Evolution {
        upgrades = Map.copyOf(upgrades);
        downgrades = Map.copyOf(downgrades);
        renamed = Map.copyOf(renamed);
        removed = List.copyOf(removed);
    }

    /** @param declared the names of the entries and, where those are derived, of their fields */
    void check(String typeName, Set<String> declared) {
        if (upgrades.size() != version - 1 || !upgrades.keySet().stream().allMatch(this::isEarlier)) {
            throw new IllegalArgumentException(
                    "the type %s is at version %d, and needs one upgrade from each earlier version"
                            .formatted(typeName, version));
        }
        if (!downgrades.keySet().stream().allMatch(this::reaches)) {
            throw new IllegalArgumentException(
                    "the type %s is at version %d, so its downgrades go to %d, and on from there without a gap"
                            .formatted(typeName, version, version - 1));
        }
        for (String gone :
                Stream.concat(renamed.keySet().stream(), removed.stream()).toList()) {
            if (declared.contains(gone)) {
                throw new IllegalArgumentException(
                        "the type %s still has the field %s; to use a name again, raise the version and add an upgrade"
                                .formatted(typeName, gone));
            }
        }
        for (String present : renamed.values()) {
            if (!declared.contains(present)) {
                throw new IllegalArgumentException(
                        "the type %s has no field %s; it has %s".formatted(typeName, present, new TreeSet<>(declared)));
            }
        }
    }

    /** Whether the downgrades lead to a version. */
    boolean reaches(int earlier) {
        return isEarlier(earlier) && IntStream.range(earlier, version).allMatch(downgrades::containsKey);
    }

    /** Leaves a state of any other version than an earlier one as it is. */
    void upgrade(StoredState state) {
        for (int from = state.version(); isEarlier(from); from++) {
            run(requireNonNull(upgrades.get(from)), state, "upgrade from version " + from);
            state.become(from + 1, null);
        }
    }

    void downgrade(StoredState state, StateSchema earlier) {
        for (int to = version - 1; to >= earlier.version(); to--) {
            run(requireNonNull(downgrades.get(to)), state, "downgrade to version " + to);
        }
        state.become(earlier.version(), earlier);
    }

    private boolean isEarlier(int other) {
        return other >= 1 && other < version;
    }

    private static void run(Consumer<Map<String, StoredValue>> step, StoredState state, String what) {
        try {
            step.accept(state.values());
        } catch (Throwable thrown) {
            throw StateCodec.failure("its " + what, thrown);
        }
    }
}
