package dev.meshkeep.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.Row;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** The fields of every type, as of one moment. Safe on any thread. */
public final class FieldCatalog {
    private static final SchemaCatalog NO_SCHEMAS = new SchemaCatalog();

    private final Map<String, TypeFields> byName = new TreeMap<>();

    public FieldCatalog(SchemaCatalog catalog) {
        List<TypeFields> types = catalog.typeNames().stream()
                .filter(name -> !MessageRecords.isSchemaName(name))
                .map(name -> new TypeFields(name, catalog))
                .sorted(Comparator.comparingInt(type -> type.typeNames().size()))
                .toList();
        // A type that was renamed has more names than its former self, and so replaces it.
        types.forEach(type -> type.typeNames().forEach(name -> byName.put(name, type)));
    }

    /** By its present name or a former one. One that nobody has declared has no fields. */
    public TypeFields of(String typeName) {
        TypeFields type = byName.get(typeName);
        return type == null ? new TypeFields(typeName, NO_SCHEMAS) : type;
    }

    /** The names that the records of declared types may have. */
    public Set<String> typeNames() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public List<TypeFields> types() {
        return byName.values().stream().distinct().toList();
    }

    /** A number that changes when a field of stored states gets another name. */
    public long naming() {
        String renamed = types().stream()
                .filter(type -> !type.renamed().isEmpty())
                .map(type -> type.name() + type.renamed())
                .collect(Collectors.joining());
        return SchemaNormalization.fingerprint64(renamed.getBytes(UTF_8));
    }

    /** An entity's fields, or null if its type is not declared or its state cannot be read. */
    public @Nullable Map<String, @Nullable Object> fieldsOf(
            String typeName, ByteBuffer state, Predicate<String> wanted) {
        TypeFields type = byName.get(typeName);
        try {
            return type == null ? null : type.read(state, wanted);
        } catch (StateException unreadable) {
            return null;
        }
    }

    /** Throws an {@link IllegalArgumentException} at a field or value that the type does not have. */
    public CompiledQuery compile(EntityQuery query) {
        TypeFields type = of(query.type());
        try {
            return new CompiledQuery(query, type);
        } catch (IllegalArgumentException e) {
            if (type.isDeclared() || byName.isEmpty()) throw e;
            throw new IllegalArgumentException(
                    "%s; the types are %s".formatted(e.getMessage(), String.join(", ", byName.keySet())), e);
        }
    }

    /** The record's holder must be 0 unless it is alive. */
    public Row rowOf(String key, EntityRecord record, CompiledQuery query) {
        Entity entity = record.getEntity();
        Location at = entity.getLocation();
        return new Row(
                key,
                entity.getTypeName(),
                entity.getName(),
                at.getScope(),
                Field.containerOf(record),
                at.getCarrier(),
                record.getHolder() != 0,
                record.getVersion(),
                record.getSavedAt(),
                Objects.requireNonNullElse(
                        fieldsOf(entity.getTypeName(), entity.getState(), query::selects), Map.of()));
    }
}
