package dev.meshkeep.worker;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.state.StoredValue;
import dev.meshkeep.worker.type.BodyCodec;
import dev.meshkeep.worker.type.Evolution;
import dev.meshkeep.worker.type.MessageDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A kind of message, with the class of its body: a record, or a plain value such as a {@code Long}. Immutable, so it can be a
 * constant.
 *
 * <pre>{@code
 * record Gift(Item item, String note) {}
 *
 * MessageType<Gift> GIFT = MessageType.of("gift", Gift.class);
 * }</pre>
 */
@SuppressWarnings("UnusedTypeParameter") // It ties sends and handlers to the body's class.
public sealed class MessageType<M> permits Question {
    private final MessageDefinition definition;

    MessageType(MessageDefinition definition) {
        this.definition = definition;
    }

    public static <M> MessageType<M> of(String name, Class<M> body) {
        return builder(name, body).build();
    }

    /** For the sidecar. It is a {@link Question} if it has an answer. */
    public static <M> MessageType<M> of(MessageDefinition definition) {
        return definition.answer() == null ? new MessageType<>(definition) : new Question<>(definition);
    }

    /** For a body that has changed since an earlier build. */
    public static <M> Builder<M> builder(String name, Class<M> body) {
        return new Builder<>(name, body);
    }

    /** The same message with an answer, for {@link Worker#ask}. Use the result in its place everywhere. */
    public <A> Question<M, A> answeredWith(Class<A> answer) {
        BodyCodec codec = BodyCodec.of(MessageRecords.answerType(name()), answer, Evolution.NONE);
        return new Question<>(new MessageDefinition(name(), definition.body(), codec));
    }

    public String name() {
        return definition.name();
    }

    /** For the agent. */
    public MessageDefinition definition() {
        return definition;
    }

    @Override
    public String toString() {
        return name();
    }

    /** Declares how a body has changed, as for {@linkplain EntityType.Builder an entity's state}. A new field needs nothing. */
    public static final class Builder<M> {

        private final String name;
        private final Class<M> body;
        private final Map<Integer, Consumer<Map<String, StoredValue>>> upgrades = new HashMap<>();
        private final Map<String, String> renamed = new HashMap<>();
        private final List<String> removed = new ArrayList<>();
        private int version = 1;

        private Builder(String name, Class<M> body) {
            this.name = MessageDefinition.checkName(name);
            this.body = body;
        }

        public Builder<M> renamed(String from, String to) {
            renamed.put(from, to);
            return this;
        }

        /** A field is gone, and what older messages have in it may be passed over. */
        public Builder<M> removed(String field) {
            removed.add(field);
            return this;
        }

        public Builder<M> version(int current) {
            version = current;
            return this;
        }

        /** Turns a body of one version into one of the next. A plain value is the entry {@code value}. */
        public Builder<M> upgrade(int fromVersion, Consumer<OldState> step) {
            upgrades.put(fromVersion, entries -> step.accept(new OldState(entries)));
            return this;
        }

        public MessageType<M> build() {
            Evolution evolution = new Evolution(version, upgrades, Map.of(), renamed, removed);
            BodyCodec codec = BodyCodec.of(MessageRecords.bodyType(name), body, evolution);
            return new MessageType<>(new MessageDefinition(name, codec, null));
        }
    }
}
