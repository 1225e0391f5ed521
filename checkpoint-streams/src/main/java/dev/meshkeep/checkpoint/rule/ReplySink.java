package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.Reply;

/** Takes the rule's replies. They must commit together with its writes, and reach each receiver in order. */
@FunctionalInterface
public interface ReplySink {
    void send(long receiver, Reply reply);
}
