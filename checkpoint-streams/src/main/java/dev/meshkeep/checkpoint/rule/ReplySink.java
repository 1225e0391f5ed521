package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.Reply;

/** Takes the rule's replies. They may leave at once, and must have left, in order, before their requests are committed. */
@FunctionalInterface
public interface ReplySink {
    void send(long receiver, Reply reply);
}
