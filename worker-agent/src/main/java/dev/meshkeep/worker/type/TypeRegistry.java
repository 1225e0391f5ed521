package dev.meshkeep.worker.type;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.state.StateSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The types of one build. */
public final class TypeRegistry {
    private final List<TypeDefinition> all;
    private final Map<String, TypeDefinition> byName = new HashMap<>();
    private final Map<Integer, TypeDefinition> byId = new HashMap<>();

    private final Map<String, MessageDefinition> messages = new TreeMap<>();

    /** @param sent message types besides those that the entity types handle */
    public TypeRegistry(List<TypeDefinition> registry, List<MessageDefinition> sent) {
        all = List.copyOf(registry);
        Stream.concat(
                        sent.stream(),
                        all.stream().flatMap(type -> type.handlers().messages()))
                .forEach(message -> {
                    if (!messages.computeIfAbsent(message.name(), name -> message)
                            .equals(message))
                        throw new IllegalArgumentException("two message types are named " + message.name());
                });
        if (onDemand().stream().mapToInt(type -> type.names().size()).sum() > Limits.MAX_ON_DEMAND_TYPES) {
            throw new IllegalArgumentException(
                    "over %d types are loaded on demand".formatted(Limits.MAX_ON_DEMAND_TYPES));
        }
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
    public Optional<TypeDefinition> find(Entity record) {
        return Optional.ofNullable(
                record.getTypeName().isEmpty() ? byId.get(record.getTypeId()) : byName.get(record.getTypeName()));
    }

    /** Refuses a record whose type this build lacks. */
    public TypeDefinition of(Entity record) {
        return find(record)
                .orElseThrow(() -> new IllegalArgumentException(
                        "this build has no type '%s' (id %d)".formatted(record.getTypeName(), record.getTypeId())));
    }

    /** Refuses a message type whose schema this build has not published. */
    public MessageDefinition require(MessageDefinition message) {
        if (!message.equals(messages.get(message.name()))) {
            throw new IllegalArgumentException(
                    "no registered type handles the message %s; pass it to the builder's messages(...)"
                            .formatted(message.name()));
        }
        return message;
    }

    public boolean knowsMessage(String name) {
        return messages.containsKey(name);
    }

    public boolean hasMessages() {
        return !messages.isEmpty();
    }

    public List<TypeDefinition> onDemand() {
        return all.stream().filter(type -> type.handlers().isOnDemand()).toList();
    }

    public List<TypeDefinition> all() {
        return all;
    }

    /** Those of the stored fields, of the fields that only travel, and of messages. Who knows a body knows its handlers. */
    public List<StateSchema> schemas() {
        Stream<StateSchema> states = all.stream()
                .flatMap(definition -> definition.travelling().isEmpty()
                        ? Stream.of(definition.state())
                        : Stream.of(definition.state(), definition.travelling()))
                .map(StateCodec::schema);
        Stream<StateSchema> handlers = all.stream()
                .flatMap(type -> type.handlers().received().keySet().stream()
                        .map(message -> MessageRecords.handlerSchema(type.name(), message)));
        return Stream.of(states, handlers, messages.values().stream().flatMap(MessageDefinition::schemas))
                .flatMap(schemas -> schemas)
                .toList();
    }
}
