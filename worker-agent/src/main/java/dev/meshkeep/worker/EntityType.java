package dev.meshkeep.worker;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.StateReader;
import dev.meshkeep.state.StateWriter;
import dev.meshkeep.state.StoredValue;
import dev.meshkeep.worker.type.Accessor;
import dev.meshkeep.worker.type.Entry;
import dev.meshkeep.worker.type.Evolution;
import dev.meshkeep.worker.type.Handlers;
import dev.meshkeep.worker.type.StateCodec;
import dev.meshkeep.worker.type.Timing;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeDefinition.Load;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says what is saved of one of the game's classes, and when it comes back. Immutable, so it can be a constant.
 *
 * <pre>{@code
 * EntityType<Crate> CRATE = EntityType.inWorld("crate", Crate::new)
 *         .pose(Crate::pose, Crate::setPose)
 *         .field("ammo", Codecs.INT, Crate::ammo, Crate::setAmmo)
 *         .build();
 * }</pre>
 */
@SuppressWarnings("UnusedTypeParameter") // It ties the worker's calls to the game's class.
public final class EntityType<T> {
    private final TypeDefinition definition;

    private EntityType(TypeDefinition definition) {
        this.definition = definition;
    }

    /** For the sidecar. */
    public static <T> EntityType<T> of(TypeDefinition definition) {
        return new EntityType<>(definition);
    }

    /** Entities that come back with their container or carrier. */
    public static <T> Builder<T> inWorld(String name, Supplier<? extends T> factory) {
        return new Builder<>(name, Lifetime.IN_WORLD, factory);
    }

    /** Entities that a client owns, which come back only when they are {@linkplain Worker#claim claimed}. */
    public static <T> Builder<T> byKey(String name, Supplier<? extends T> factory) {
        return new Builder<>(name, Lifetime.BY_KEY, factory);
    }

    /**
     * Entities that are in no place, such as a guild's bank. A message to a key that is the type's name, a colon and anything
     * loads that entity on some worker, or has the factory make it. It is released when it has been idle for a minute.
     */
    public static <T> Builder<T> onDemand(String name, Supplier<? extends T> factory) {
        if (name.contains(":")) throw new IllegalArgumentException("the name %s must not hold a colon".formatted(name));
        Builder<T> builder = new Builder<>(name, Lifetime.BY_KEY, factory);
        builder.load = Load.OTHER;
        builder.idleAfter = Duration.ofMinutes(1);
        return builder;
    }

    /** Objects that a scene brings along, which get their state when they are {@linkplain Worker#bind bound}. */
    public static <T> Builder<T> scene(String name) {
        return new Builder<>(name, Lifetime.SCENE, null);
    }

    /** Transient entities, which travel through handovers and are never stored. */
    public static <T> Builder<T> ephemeral(String name, Supplier<? extends T> factory) {
        return new Builder<>(name, Lifetime.EPHEMERAL, factory);
    }

    public String name() {
        return definition.name();
    }

    /** The key that is this type's name, a colon and the given name. */
    public EntityKey<T> key(String name) {
        return new EntityKey<>(this, name() + ":" + name);
    }

    /** For the agent. */
    public TypeDefinition definition() {
        return definition;
    }

    @Override
    public String toString() {
        return name();
    }

    /** Declares a type. Stored entries that it does not declare are kept, and written back untouched. */
    public static final class Builder<T> {
        private final List<String> names = new ArrayList<>();
        private final Lifetime lifetime;
        private final @Nullable Supplier<?> factory;
        private final List<Entry> stored = new ArrayList<>();
        private final List<Entry> travelling = new ArrayList<>();
        private final List<Field> annotated = new ArrayList<>();
        private final Map<Integer, Consumer<Map<String, StoredValue>>> upgrades = new HashMap<>();
        private final Map<Integer, Consumer<Map<String, StoredValue>>> downgrades = new HashMap<>();
        private final Map<String, String> renamed = new HashMap<>();
        private final List<String> removed = new ArrayList<>();
        private final Set<String> indexed = new TreeSet<>();
        private final Map<String, Handlers.Handler> received = new HashMap<>();
        private final Map<String, Handlers.Handler> returned = new HashMap<>();
        private @Nullable Duration idleAfter;
        private long group;
        private int id = TypeDefinition.NO_ID;
        private int version = 1;
        private boolean carrier;
        private Load load;
        private Timing timing = Timing.UNSET;
        private @Nullable Accessor<Pose> pose;
        private @Nullable Accessor<Vec3> velocity;
        private @Nullable Accessor<String> displayName;

        private Builder(String name, Lifetime lifetime, @Nullable Supplier<?> factory) {
            this.names.add(TypeDefinition.checkName(name));
            this.lifetime = lifetime;
            this.factory = factory;
            this.load = lifetime == Lifetime.BY_KEY ? Load.PLAYER : Load.OTHER;
        }

        /** Saves the pose, which is relative to the entity's container or carrier. */
        public Builder<T> pose(Function<T, Pose> getter, BiConsumer<T, Pose> setter) {
            pose = Accessor.of(getter, setter);
            return this;
        }

        public Builder<T> velocity(Function<T, Vec3> getter, BiConsumer<T, Vec3> setter) {
            velocity = Accessor.of(getter, setter);
            return this;
        }

        /** Saves a name for people, which tools and the dashboard show. */
        public Builder<T> displayName(Function<T, String> getter) {
            displayName = Accessor.of(getter, (entity, name) -> {});
            return this;
        }

        /** Saves a value under a name. Where a record lacks it, the value stays as the factory left it. */
        public <V extends @Nullable Object> Builder<T> field(
                String name, Codec<V> codec, Function<T, V> getter, BiConsumer<T, V> setter) {
            stored.add(Entry.field(name, codec, Accessor.of(getter, setter)));
            return this;
        }

        /** A value that travels through handovers and is never stored, such as a spell being cast. */
        public <V extends @Nullable Object> Builder<T> handoverOnly(
                String name, Codec<V> codec, Function<T, V> getter, BiConsumer<T, V> setter) {
            travelling.add(Entry.field(name, codec, Accessor.of(getter, setter)));
            return this;
        }

        /** State in a layout of your own, as the entry {@code <name>#state}. The reader must read all of it. */
        public Builder<T> customState(
                String name, BiConsumer<T, StateWriter> writer, BiConsumer<T, StateReader> reader) {
            stored.add(Entry.custom(name + "#state", writer, reader));
            return this;
        }

        /** Saves the {@link Persist} fields of the factory's objects, inherited ones included. */
        public Builder<T> annotatedFields() {
            if (factory == null) throw new IllegalStateException("a scene type has no factory; pass its class");
            return annotatedFieldsOf(factory.get().getClass());
        }

        public Builder<T> annotatedFields(Class<? extends T> type) {
            return annotatedFieldsOf(type);
        }

        private Builder<T> annotatedFieldsOf(Class<?> type) {
            stored.addAll(AnnotatedFields.of(type));
            indexed.addAll(AnnotatedFields.indexedOf(type));
            annotated.addAll(AnnotatedFields.fieldsOf(type));
            return this;
        }

        /**
         * Has the store keep an index of a field with one value, such as {@code gold} or {@code stats.level}. A query that sorts
         * or filters by it then need not read every record. A type may have eight.
         */
        public Builder<T> indexed(String field) {
            indexed.add(field);
            return this;
        }

        /** Its entities start in this {@linkplain Worker#joinGroup cohesion group}, however they come to a worker. */
        public Builder<T> cohesionGroup(long number) {
            Limits.checkUint32("cohesion group", number);
            group = number;
            return this;
        }

        /** Handles a message, inside {@link Worker#poll} on whichever worker has the recipient. */
        public <M> Builder<T> on(MessageType<M> type, Handling.Handler<T, M, Handling> handler) {
            if (type instanceof Question)
                throw new IllegalArgumentException("%s has an answer; handle it with answer(...)".formatted(type));
            return handle(received, type, codeOf(handler));
        }

        /** Handles a message and answers it. */
        @SuppressWarnings("unchecked") // It only meets this type's entities and that message's bodies.
        public <M, A> Builder<T> answer(Question<M, A> question, Handling.Answerer<T, M, A> handler) {
            return handle(
                    received, question, (entity, body, tx) -> handler.answer((T) entity, (M) body, (Handling) tx));
        }

        /** Takes back a message that an entity of this type has sent, and that took no effect. */
        public <M> Builder<T> onReturned(MessageType<M> type, Handling.Handler<T, M, ReturnedMessage> handler) {
            return handle(returned, type, codeOf(handler));
        }

        /** For a type that is loaded {@linkplain EntityType#onDemand on demand}: how long one stays without a message or a save. */
        public Builder<T> idleAfter(Duration time) {
            if (idleAfter == null) throw new IllegalStateException("only a type that is loaded on demand goes idle");
            idleAfter = Timing.positive("idle time", time);
            return this;
        }

        @SuppressWarnings("unchecked") // As for an answer.
        private <M, H extends Handling> Handlers.Code codeOf(Handling.Handler<T, M, H> handler) {
            return (entity, body, tx) -> {
                handler.handle((T) entity, (M) body, (H) tx);
                return null;
            };
        }

        private Builder<T> handle(Map<String, Handlers.Handler> handlers, MessageType<?> type, Handlers.Code code) {
            if (lifetime == Lifetime.EPHEMERAL)
                throw new IllegalStateException("a transient entity has no record, so it has no messages either");
            if (handlers.putIfAbsent(type.name(), new Handlers.Handler(type.definition(), code)) != null)
                throw new IllegalArgumentException("%s has two handlers for %s".formatted(names.get(0), type));
            return this;
        }

        /** Other entities may ride in it. */
        public Builder<T> carrier() {
            carrier = true;
            return this;
        }

        /** The server steers it, which the planner weighs and its record says. */
        public Builder<T> serverDriven() {
            load = Load.SERVER_DRIVEN;
            return this;
        }

        /** It costs the planner as much as a bot. */
        public Builder<T> bot() {
            load = Load.BOT;
            return this;
        }

        /** A number from 0 to 65534, by which a record without a type name is restored. */
        public Builder<T> id(int typeId) {
            if (typeId < 0 || typeId >= Limits.MAX_TYPE_ID) {
                throw new IllegalArgumentException("the type id %d is not from 0 to 65534".formatted(typeId));
            }
            id = typeId;
            return this;
        }

        /** Also restores the records that were saved under an earlier name of this type. */
        public Builder<T> formerly(String name) {
            names.add(Limits.checkKey("type name", name));
            return this;
        }

        /** A field has another name now. Builds with either name read each other's records. */
        public Builder<T> renamed(String from, String to) {
            renamed.put(Limits.checkKey("field name", from), Limits.checkKey("field name", to));
            return this;
        }

        /** A field is gone, and no new one has taken its place. Its stored value is kept all the same. */
        public Builder<T> removed(String field) {
            removed.add(Limits.checkKey("field name", field));
            return this;
        }

        /** Raise it for a change that stored values cannot follow by themselves, such as from a number to a text. */
        public Builder<T> version(int current) {
            version = current;
            return this;
        }

        /** Turns the state of one version into that of the next. Each earlier version needs one. */
        public Builder<T> upgrade(int fromVersion, Consumer<OldState> step) {
            upgrades.put(fromVersion, entries -> step.accept(new OldState(entries)));
            return this;
        }

        /**
         * Undoes the upgrade from a version. While a build of that version is in the mesh, entities are then saved in its
         * form, so they can go to any worker and the deploy can be rolled back.
         */
        public Builder<T> downgrade(int toVersion, Consumer<OldState> step) {
            downgrades.put(toVersion, entries -> step.accept(new OldState(entries)));
            return this;
        }

        /** The least time between two saves of an entity that keeps being marked dirty. */
        public Builder<T> saveEvery(Duration interval) {
            timing = timing.withSaveEvery(interval);
            return this;
        }

        /** How often each pose is compared with its last save. */
        public Builder<T> poseEvery(Duration interval) {
            timing = timing.withPoseEvery(interval);
            return this;
        }

        /** How far an entity must move or turn for that comparison to save it: 0.25 m or 5 degrees by default. */
        public Builder<T> poseThreshold(double metres, double degrees) {
            timing = timing.withThreshold(metres, degrees);
            return this;
        }

        /** How often each entity is captured whole, to find the changes that were not marked. */
        public Builder<T> checkEvery(Duration interval) {
            timing = timing.withCheckEvery(interval);
            return this;
        }

        public EntityType<T> build() {
            String name = names.get(0);
            return new EntityType<>(new TypeDefinition(
                    List.copyOf(names),
                    id,
                    lifetime,
                    load,
                    carrier,
                    group,
                    new Coverage(
                            name,
                            annotated,
                            !annotated.isEmpty() || (stored.isEmpty() && lifetime != Lifetime.EPHEMERAL))::check,
                    factory,
                    pose,
                    velocity,
                    displayName,
                    new StateCodec(
                            names,
                            lifetime,
                            stored,
                            new Evolution(version, upgrades, downgrades, renamed, removed),
                            List.copyOf(indexed),
                            factory),
                    new StateCodec(names, Lifetime.HANDOVER_ONLY, travelling, Evolution.NONE, List.of(), factory),
                    timing,
                    new Handlers(received, returned, idleAfter)));
        }
    }
}
