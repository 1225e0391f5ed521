package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.StoredMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of the messages that were sent, handled or cancelled by what a rollback takes back. Each returns to how it was
 * then, or goes if it was sent since. A backend's stays, since its sender does not go back, and is handled again.
 */
final class MessageSteps {
    final List<Step> steps = new ArrayList<>();
    /** What has to stand still for these steps to hold: messages, and the recipients whose workers could handle them. */
    final Set<String> mustStop = new TreeSet<>();

    final Set<String> returning = new TreeSet<>();

    private final Map<String, Step> entities;
    private final MemoryBudget budget = new MemoryBudget();

    MessageSteps(Set<String> keys, Map<String, Step> entities, RestorePoint earlier) {
        this.entities = entities;
        Map<String, Entity> then = earlier.messages(keys);
        Map<String, Version> since = earlier.messagesSince(keys);
        for (String key : keys) {
            Entity was = then.get(key);
            Version last = since.get(key);
            // A courier may be half-way through sending it, and the plan after a stop has waited for that.
            if (last == null && was == null) mustStop.add(key);
            Entity is =
                    last == null ? was : last.isDeleted() ? null : last.record().getEntity();
            if (is != null) holdStill(key, MessageRecords.messageOf(is).getState());
            decide(key, was, is);
        }
    }

    private void holdStill(String key, MessageState state) {
        mustStop.add(key);
        if (state == MessageState.RETURNING) returning.add(key);
        if (state == MessageState.WAITING || state == MessageState.SCHEDULED)
            mustStop.add(MessageRecords.recipientOf(key));
    }

    private void decide(String key, @Nullable Entity was, @Nullable Entity is) {
        if (was != null) {
            if (!was.equals(is))
                write(
                        key,
                        is == null ? Step.Action.RECREATE : Step.Action.RESTORE,
                        MessageRecords.messageOf(was),
                        "it was there then");
        } else if (is != null) {
            StoredMessage stored = MessageRecords.messageOf(is);
            if (!MessageRecords.isFromBackend(stored.getMessage())) {
                String why = stored.getMessage().getType() + ": sent since";
                steps.add(new Step(key, Step.Action.DELETE, budget.take(is), why));
            } else if (stored.getState() == MessageState.HANDLED) {
                stored.setState(MessageState.WAITING);
                stored.setAnswer(MessageRecords.NOTHING);
                write(key, Step.Action.RESTORE, stored, "a backend's, to be handled again");
            }
        }
    }

    private void write(String key, Step.Action action, StoredMessage stored, String why) {
        Step recipient = entities.get(MessageRecords.recipientOf(key));
        if (stored.getState() == MessageState.WAITING
                && (recipient == null || recipient.action() == Step.Action.DELETE)) {
            // As a timer that is due it is taken in anew, and fails as it should if its recipient is gone.
            stored.setState(MessageState.SCHEDULED);
            stored.setUntil(stored.getSentAt());
        }
        mustStop.add(key);
        steps.add(new Step(
                key,
                action,
                budget.take(MessageRecords.entityOf(stored)),
                stored.getMessage().getType() + ": " + why));
    }
}
