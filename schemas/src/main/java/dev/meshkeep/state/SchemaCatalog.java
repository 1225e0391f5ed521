package dev.meshkeep.state;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.event.TypeInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas of a world, as its assignments topic has them. For one thread at a time. */
public final class SchemaCatalog {
    private final Map<Long, StateSchema> byFingerprint = new LinkedHashMap<>();
    private final Set<Long> inUse = new HashSet<>();
    private final Map<String, List<StateSchema>> byType = new HashMap<>();
    private final Map<String, StateSchema> baselines = new TreeMap<>();

    public static boolean isKey(String key) {
        return key.startsWith(Topics.SCHEMA_PREFIX) || key.startsWith(Topics.TYPE_PREFIX);
    }

    public static String keyOf(StateSchema schema) {
        return Topics.SCHEMA_PREFIX + Topics.hex(schema.fingerprint());
    }

    /** Takes the body of any assignment. A malformed schema is left out, so states that point to it are refused. */
    public void apply(@Nullable Object body) {
        try {
            if (body instanceof PublishedSchema published) {
                long fingerprint = put(new StateSchema(published.getType())).fingerprint();
                if (published.getInUse()) {
                    inUse.add(fingerprint);
                } else {
                    inUse.remove(fingerprint);
                }
            } else if (body instanceof TypeInfo baseline) {
                baselines.put(baseline.getName(), new StateSchema(baseline));
            }
        } catch (StateException malformed) {
            // Only a client that is not ours can have written it.
        }
    }

    /** Returns the catalog's own copy. */
    public StateSchema add(StateSchema schema) {
        StateSchema known = byFingerprint.putIfAbsent(schema.fingerprint(), schema);
        if (known != null) return known;
        if (!schema.typeNames().isEmpty())
            byType.computeIfAbsent(schema.name(), name -> new ArrayList<>()).add(schema);
        return schema;
    }

    /** Whether it has this schema, with the same indexes. */
    public boolean has(StateSchema schema) {
        StateSchema known = find(schema.fingerprint());
        return known != null && known.info().getIndexed().equals(schema.info().getIndexed());
    }

    private StateSchema put(StateSchema schema) {
        StateSchema known = add(schema);
        if (has(schema)) return known;
        byFingerprint.put(schema.fingerprint(), schema);
        if (!schema.typeNames().isEmpty()) Collections.replaceAll(of(schema.name()), known, schema);
        return schema;
    }

    /** The names of the types that have records, or may have. */
    public SortedSet<String> typeNames() {
        SortedSet<String> names = new TreeSet<>(byType.keySet());
        names.addAll(baselines.keySet());
        return names;
    }

    public @Nullable StateSchema find(long fingerprint) {
        return byFingerprint.get(fingerprint);
    }

    /** The schemas of one build, by every type name that they answer to. */
    public Map<String, StateSchema> byTypeName(List<Long> fingerprints) {
        Map<String, StateSchema> types = new HashMap<>();
        fingerprints.stream()
                .flatMap(fingerprint -> Stream.ofNullable(find(fingerprint)))
                .forEach(schema -> schema.typeNames().forEach(name -> types.put(name, schema)));
        return types;
    }

    /** The schemas of a type, the latest last. */
    public List<StateSchema> of(String typeName) {
        return byType.getOrDefault(typeName, List.of());
    }

    public boolean isInUse(long fingerprint) {
        return inUse.contains(fingerprint);
    }

    /** The schemas of the records that a build with this one would be asked to read. */
    public List<StateSchema> inUseFor(StateSchema reader) {
        return reader.typeNames().stream()
                .flatMap(name -> of(name).stream())
                .filter(schema -> isInUse(schema.fingerprint()))
                .toList();
    }

    /** The schema of the type's states that point to none, if the world is older than such pointers. */
    public @Nullable StateSchema baselineOf(String typeName) {
        return baselines.get(typeName);
    }

    /** A copy with the schemas of some types alone, and without word of which are in use. */
    public SchemaCatalog narrowedTo(List<String> typeNames) {
        SchemaCatalog copy = new SchemaCatalog();
        for (String name : typeNames) {
            of(name).forEach(copy::add);
            Optional.ofNullable(baselineOf(name)).ifPresent(baseline -> copy.baselines.put(name, baseline));
        }
        return copy;
    }

    /** A small copy, with what is needed for one state of a type. */
    public SchemaCatalog narrowedTo(String typeName, List<Long> fingerprints) {
        SchemaCatalog copy = new SchemaCatalog();
        of(typeName).forEach(copy::add);
        fingerprints.stream()
                .flatMap(fingerprint -> Stream.ofNullable(find(fingerprint)))
                .forEach(copy::add);
        copy.byFingerprint.keySet().stream().filter(this::isInUse).forEach(copy.inUse::add);
        Optional.ofNullable(baselineOf(typeName)).ifPresent(baseline -> copy.baselines.put(typeName, baseline));
        return copy;
    }

    /** The bodies of the assignments from which a catalog like this one is built, by key. */
    public Map<String, Object> assignments() {
        Map<String, Object> all = new LinkedHashMap<>();
        baselines.forEach((name, schema) -> all.put(Topics.TYPE_PREFIX + name, schema.info()));
        byFingerprint.forEach((fingerprint, schema) ->
                all.put(keyOf(schema), new PublishedSchema(schema.info(), isInUse(fingerprint))));
        return all;
    }
}
