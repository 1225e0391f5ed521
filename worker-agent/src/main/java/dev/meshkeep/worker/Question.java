package dev.meshkeep.worker;

import dev.meshkeep.worker.type.MessageDefinition;

/** A message whose handler gives an answer. {@link MessageType#answeredWith} makes one. */
@SuppressWarnings("UnusedTypeParameter") // It ties the handler's result to that of an ask.
public final class Question<M, A> extends MessageType<M> {
    Question(MessageDefinition definition) {
        super(definition);
    }
}
