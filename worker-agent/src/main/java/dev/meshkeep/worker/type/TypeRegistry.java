package dev.meshkeep.worker.type;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.state.StateSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The types of one build. */
public final class TypeRegistry {
    private final List<TypeDefinition> all;
    private final Map<String, TypeDefinition> byName = new HashMap<>();
    private final Map<Integer, TypeDefinition> byId = new HashMap<>();

    public TypeRegistry(List<TypeDefinition> registry) {
        all = List.copyOf(registry);
        for (TypeDefinition definition : all) {
            for (String name : definition.names()) {
                if (byName.put(name, definition) != null)
                    throw new IllegalArgumentException("two types are named " + name);
            }
            if (definition.id() != TypeDefinition.NO_ID && byId.put(definition.id(), definition) != null) {
                throw new IllegalArgumentException("two types have the id " + definition.id());
            }
        }
    }

    /** Refuses a type that was not registered, whose entities this worker could not restore. */
    @SuppressWarnings("ReferenceEquality") // A type is the object that was built.
    public TypeDefinition require(TypeDefinition definition) {
        if (byName.get(definition.name()) != definition) {
            throw new IllegalArgumentException(
                    "the type %s is not registered; pass it to the builder's types(...)".formatted(definition.name()));
        }
        return definition;
    }

    /** The type of a record. Ids shift when a list of prefabs is reordered, so the name decides if there is one. */
    public TypeDefinition of(Entity record) {
        TypeDefinition definition =
                record.getTypeName().isEmpty() ? byId.get(record.getTypeId()) : byName.get(record.getTypeName());
        if (definition == null) {
            throw new IllegalArgumentException(
                    "this build has no type '%s' (id %d)".formatted(record.getTypeName(), record.getTypeId()));
        }
        return definition;
    }

    public List<TypeDefinition> all() {
        return all;
    }

    /** Those of the stored fields and of the fields that only travel. */
    public List<StateSchema> schemas() {
        return all.stream()
                .flatMap(definition -> definition.travelling().isEmpty()
                        ? Stream.of(definition.state())
                        : Stream.of(definition.state(), definition.travelling()))
                .map(StateCodec::schema)
                .toList();
    }
}
