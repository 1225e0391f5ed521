package dev.meshkeep.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds, for each entry that a build declares, the entry of a stored state that holds its value. */
public final class Resolution {
    private static final String UPGRADE = "; raise the type's version, and add an upgrade for it";
    private static final Pattern CLASS_AND_FIELD =
            Pattern.compile("\\p{Lu}\\p{javaJavaIdentifierPart}*\\.\\p{javaJavaIdentifierPart}+");

    private final StoredState state;
    private final StateSchema reader;

    /** The stored name of each declared entry that the state has. */
    private final Map<String, String> matches = new TreeMap<>();

    private final List<String> missing = new ArrayList<>();
    private final List<String> spare = new ArrayList<>();
    private Fit names = Fit.ALWAYS;

    /** The state has been through any upgrades. */
    public Resolution(StoredState state, StateSchema reader) {
        this.state = state;
        this.reader = reader;
        if (state.version() < 1 || state.version() > reader.version()) {
            names = Fit.never("it was saved at version %d of %s, and this build has version %d"
                    .formatted(state.version(), reader.name(), reader.version()));
            return;
        }
        for (String declared : new TreeSet<>(reader.info().getEntries().keySet())) {
            if (state.values().containsKey(declared)) {
                matches.put(declared, declared);
            } else {
                missing.add(declared);
            }
        }
        state.values().keySet().stream()
                .filter(name -> !matches.containsKey(name))
                .forEach(spare::add);
        if (spare.isEmpty()) return;
        missing.forEach(this::followField);
        missing.removeAll(matches.keySet());
        spare.removeAll(matches.values());
        refuseUndeclaredRename();
    }

    /** Judged by the shapes alone. */
    public Fit fit() {
        Fit fit = names;
        for (Map.Entry<String, String> match : matches.entrySet()) {
            Fit one = valueOf(match.getValue()).fit(requireNonNull(reader.shapeOf(match.getKey())));
            fit = fit.worse(new Fit(one.degree(), describe(match.getKey(), one.reason())));
        }
        return fit;
    }

    /**
     * The values in the reader's shapes, by its names. Throws a {@link StateException} that names the type and the field,
     * unless all of them are exact.
     *
     * @param codecs the game's codec of an entry, where the caller has it
     */
    public Map<String, byte[]> convert(Function<String, @Nullable Codec<?>> codecs) {
        if (!names.isAlways()) throw new StateException(names.reason());
        Map<String, byte[]> converted = new HashMap<>();
        matches.forEach((declared, stored) -> {
            Codec<?> codec = codecs.apply(declared);
            StoredValue value = valueOf(stored);
            try {
                converted.put(
                        declared,
                        codec == null
                                ? value.bytesFor(requireNonNull(reader.shapeOf(declared)))
                                : value.bytesFor(codec));
            } catch (StateException e) {
                throw new StateException(describe(declared, e.getMessage()), e);
            }
        });
        return converted;
    }

    /** The names of the stored entries that the reader has no use for. */
    public List<String> spare() {
        return spare;
    }

    private void followField(String declared) {
        List<String> found =
                spare.stream().filter(stored -> isSameField(stored, declared)).toList();
        // An entry that was only carried along is older than one that the writer had a use for.
        if (found.stream().anyMatch(this::isWritersOwn))
            found = found.stream().filter(this::isWritersOwn).toList();
        if (found.isEmpty()) return;
        if (found.size() > 1 || matches.containsValue(found.get(0))) {
            names = Fit.never(
                    describe(declared, "it cannot be told which field each of %s belongs to".formatted(found)));
        }
        matches.put(declared, found.get(0));
    }

    private boolean isSameField(String stored, String declared) {
        StateSchema writer = state.writer();
        String was = storedField(stored);
        String is = declaredField(declared);
        return was.equals(is)
                || isRenamed(reader, List.of(stored, was), List.of(declared, is))
                || (writer != null && isRenamed(writer, List.of(declared, is), List.of(stored, was)));
    }

    /** A field that went while another of its kind came may have been renamed, and would then be reset in silence. */
    private void refuseUndeclaredRename() {
        StateSchema writer = state.writer();
        if (writer == null) return;
        for (String gone : spare) {
            if (!isWritersOwn(gone) || isRemoved(reader, gone, storedField(gone))) continue;
            for (String added : missing) {
                if (writer.shapeOf(added) != null || isRemoved(writer, added, declaredField(added))) continue;
                if (valueOf(gone).fit(requireNonNull(reader.shapeOf(added))).degree() == Fit.Degree.NEVER) continue;
                names = names.worse(Fit.never(
                        "%s, field %s: it is gone, and %s is new; declare renamed(\"%s\", \"%s\") if they are one field, or else removed(\"%s\")"
                                .formatted(reader.name(), gone, added, gone, added, gone)));
            }
        }
    }

    private static boolean isRenamed(StateSchema by, List<String> from, List<String> to) {
        return from.stream().map(by.info().getRenamed()::get).anyMatch(target -> target != null && to.contains(target));
    }

    private static boolean isRemoved(StateSchema by, String entry, String field) {
        return by.info().getRemoved().contains(entry) || by.info().getRemoved().contains(field);
    }

    private boolean isWritersOwn(String stored) {
        return state.writer() != null
                && Objects.equals(state.writer(), valueOf(stored).origin());
    }

    private String declaredField(String declared) {
        return reader.isDerived(declared) ? fieldOf(declared) : declared;
    }

    private String storedField(String stored) {
        StateSchema origin = valueOf(stored).origin();
        boolean derived = origin == null ? CLASS_AND_FIELD.matcher(stored).matches() : origin.isDerived(stored);
        return derived ? fieldOf(stored) : stored;
    }

    /** The field's name in that of a derived entry. */
    public static String fieldOf(String entry) {
        return entry.substring(entry.lastIndexOf('.') + 1);
    }

    private StoredValue valueOf(String stored) {
        return requireNonNull(state.values().get(stored));
    }

    private String describe(String declared, @Nullable String problem) {
        return "%s, field %s: %s%s".formatted(reader.name(), declared, problem, UPGRADE);
    }
}
