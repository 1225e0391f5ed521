package dev.meshkeep.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateSchema;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one type, over all the builds that have declared it. What it reads from a record depends on those schemas
 * alone. Safe on any thread.
 */
public final class TypeFields {
    private static final int MAX_INDEXES = 8;

    private final String name;
    private final List<String> typeNames;
    private final SchemaCatalog catalog;
    /** The latest first. */
    private final List<StateSchema> schemas;

    private final FieldNames names;
    private final Layouts layouts;

    public TypeFields(String name, SchemaCatalog all) {
        this.name = name;
        typeNames = Stream.concat(Stream.of(name), all.of(name).stream().flatMap(schema -> schema.typeNames().stream()))
                .distinct()
                .toList();
        catalog = all.narrowedTo(typeNames);
        List<StateSchema> baselines = typeNames.stream()
                .flatMap(type -> Stream.ofNullable(catalog.baselineOf(type)))
                .toList();
        List<StateSchema> declared = new ArrayList<>();
        for (String type : typeNames) {
            int first = declared.size();
            catalog.of(type).forEach(schema -> declared.add(first, schema));
        }
        schemas = Stream.concat(declared.stream(), baselines.stream()).toList();
        names = new FieldNames(schemas);
        layouts = new Layouts(
                catalog, Stream.concat(baselines.stream(), declared.stream()).toList(), names::of);
    }

    /** Throws an {@link IllegalArgumentException} unless a build can have the indexes that it declares. */
    public static void checkIndexes(StateSchema schema) {
        List<String> paths = schema.info().getIndexed();
        if (paths.size() > MAX_INDEXES)
            throw new IllegalArgumentException("the type %s has %d indexes, over the limit of %d"
                    .formatted(schema.name(), paths.size(), MAX_INDEXES));
        SchemaCatalog own = new SchemaCatalog();
        own.add(schema);
        TypeFields fields = new TypeFields(schema.name(), own);
        paths.forEach(path -> fields.field(path).requireSingle("indexed"));
    }

    public String name() {
        return name;
    }

    /** Its name, and the former ones that records may still have. */
    public List<String> typeNames() {
        return typeNames;
    }

    /** Just what is needed to make it again. Do not change it. */
    public SchemaCatalog catalog() {
        return catalog;
    }

    /** The highest that any build has declared. */
    public int version() {
        return schemas.stream().mapToInt(StateSchema::version).max().orElse(1);
    }

    /** Whether the game may load other values from a record than it has. */
    public boolean awaitsUpgrade(EntityRecord record) {
        return Field.typeVersionOf(record) < version();
    }

    public boolean isDeclared() {
        return !schemas.isEmpty();
    }

    /** The fields of the latest build, by the names that a query takes. */
    public SortedMap<String, Shape> shapes() {
        SortedMap<String, Shape> shapes = new TreeMap<>();
        if (isDeclared())
            schemas.get(0).info().getEntries().forEach((entry, shape) -> shapes.put(names.of(entry), shape));
        return shapes;
    }

    /** Two with the same read every record alike. */
    public String revision() {
        return name
                + schemas.stream()
                        .map(schema -> " " + Topics.hex(schema.fingerprint()))
                        .collect(Collectors.joining());
    }

    Map<String, String> renamed() {
        return names.renamed();
    }

    /** The fields that the latest build wants indexed. */
    public List<Field> indexed() {
        List<Field> fields = new ArrayList<>();
        for (String path : isDeclared() ? schemas.get(0).info().getIndexed() : List.<String>of()) {
            try {
                if (fields.size() < MAX_INDEXES) fields.add(field(path).requireSingle("indexed"));
            } catch (IllegalArgumentException e) {
                // An earlier build had a list there, or the declaration is not from our library. Queries then scan.
            }
        }
        return fields;
    }

    /** Throws an {@link IllegalArgumentException} that lists what there is, unless some build has this path. */
    public Field field(String path) {
        if (path.startsWith(".")) return Field.own(path);
        List<String> steps = List.of(path.split("\\.", -1));
        for (int length = steps.size(); length > 0; length--) {
            String field = names.of(String.join(".", steps.subList(0, length)));
            if (!shapesOf(field).isEmpty()) return field(field, steps.subList(length, steps.size()));
        }
        throw noSuchField(path);
    }

    /** What {@link #read} calls a whole field. Throws as {@link #field} does. */
    public String nameOf(String field) {
        if (shapesOf(names.of(field)).isEmpty()) throw noSuchField(field);
        return names.of(field);
    }

    /** The entry in which a state has a field, or would have it. An entry's own name, and an unknown one, stay as they are. */
    public String entryOf(String field, ByteBuffer state) {
        if (shapesOf(names.of(field)).isEmpty() || StateBlob.view(state, field.getBytes(UTF_8)) != null) return field;
        List<Layouts.Entry> entries = layouts.of(state).byField().getOrDefault(nameOf(field), List.of());
        return entries.stream()
                .filter(entry -> StateBlob.view(state, entry.utf8Name()) != null)
                .findFirst()
                .or(() -> entries.stream().findFirst())
                .map(Layouts.Entry::name)
                .orElse(field);
    }

    /** A state's fields in the values that JSON has, but for bytes. Throws a {@link StateException} if it cannot be read. */
    public Map<String, @Nullable Object> read(ByteBuffer state, Predicate<String> wanted) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        layouts.of(state).byField().forEach((field, entries) -> {
            if (!wanted.test(field)) return;
            readFirst(state, entries, (entry, in) -> {
                ShapeKind kind = entry.shape().getKind();
                if (kind != ShapeKind.BYTES && kind != ShapeKind.LARGE_BYTES && !Shapes.isOpaque(entry.shape()))
                    values.put(field, Values.whole(entry.shape(), in));
            });
        });
        return values;
    }

    private Field field(String field, List<String> path) {
        List<Shape> shapes = shapesOf(field);
        List<Selector> found = shapes.stream()
                .map(shape -> Selector.ifPresent(shape, path))
                .flatMap(Optional::stream)
                .toList();
        List<Selector> selectors = found.isEmpty() ? List.of(Selector.of(shapes.get(0), field, path)) : found;
        String whole = Stream.concat(Stream.of(field), path.stream()).collect(Collectors.joining("."));
        return new Field(
                whole,
                selectors.stream().map(Selector::leaf).toList(),
                selectors.stream().anyMatch(Selector::several),
                (key, record, out) -> {
                    ByteBuffer state = record.getEntity().getState();
                    readFirst(
                            state,
                            layouts.of(state).byField().getOrDefault(field, List.of()),
                            (entry, in) -> entry.selector(whole, path)
                                    .ifPresent(selector -> selector.reading().read(in, out)));
                });
    }

    private static void readFirst(
            ByteBuffer state, List<Layouts.Entry> entries, BiConsumer<Layouts.Entry, ByteBuffer> reader) {
        for (Layouts.Entry entry : entries) {
            ByteBuffer in = StateBlob.view(state, entry.utf8Name());
            if (in == null) continue;
            try {
                reader.accept(entry, in);
                return;
            } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
                throw new StateException("%s is no %s".formatted(entry.name(), Shapes.nameOf(entry.shape())), e);
            }
        }
    }

    private List<Shape> shapesOf(String field) {
        return schemas.stream()
                .flatMap(schema -> schema.info().getEntries().entrySet().stream())
                .filter(entry -> names.of(entry.getKey()).equals(field))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
    }

    private IllegalArgumentException noSuchField(String path) {
        if (name.isEmpty()) return new IllegalArgumentException("name a type to query its field " + path);
        if (!isDeclared())
            return new IllegalArgumentException(
                    "no worker has declared the type %s, so it has no field %s".formatted(name, path));
        Set<String> fields = shapes().keySet();
        return new IllegalArgumentException("%s has no field %s; it has %s"
                .formatted(name, path, fields.isEmpty() ? "none" : String.join(", ", fields)));
    }
}
