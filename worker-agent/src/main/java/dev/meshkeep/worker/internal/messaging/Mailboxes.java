package dev.meshkeep.worker.internal.messaging;

import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.log.Outbox;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps as much of the entities' mail as there is room for, and says whose turn it is. The store keeps the rest. */
public final class Mailboxes {
    private static final Duration RETRY_AFTER = Duration.ofMillis(250);

    private final Outbox outbox;
    private final Callbacks callbacks;
    private final long maxReadyBytes;
    private final Map<String, Mailbox> byKey = new HashMap<>();
    private final Set<Mailbox> turns = new LinkedHashSet<>();
    private long readyBytes;

    public Mailboxes(Outbox outbox, Callbacks callbacks, long maxReadyBytes) {
        this.outbox = outbox;
        this.callbacks = callbacks;
        this.maxReadyBytes = maxReadyBytes;
    }

    public void add(Mail mail) {
        Mailbox mailbox = byKey.get(mail.getKey());
        if (mailbox == null || mailbox.epoch != mail.getEpoch()) {
            if (mail.getFetched()) return;
            if (mailbox != null) drop(mailbox);
            mailbox = new Mailbox(mail, bytes -> readyBytes += bytes, this::retryLater);
            byKey.put(mailbox.key, mailbox);
        }
        mailbox.add(mail, readyBytes < maxReadyBytes);
        turns.add(mailbox);
    }

    boolean has(String key) {
        return byKey.containsKey(key);
    }

    boolean isWaiting(Mailbox mailbox) {
        return turns.contains(mailbox);
    }

    int waitingTurns() {
        return turns.size();
    }

    /** Follow it with {@link #endTurn} or {@link #drop}. */
    Mailbox beginTurn() {
        Mailbox first = turns.iterator().next();
        turns.remove(first);
        return first;
    }

    void endTurn(Mailbox mailbox) {
        if (mailbox.hasOfferOut()) return;
        if (mailbox.wantsMore() && !mailbox.hasReady() && readyBytes < maxReadyBytes) {
            outbox.add(mailbox.key, mailbox.fetch());
        } else if (mailbox.wantsMore() || mailbox.hasReady()) {
            turns.add(mailbox);
        } else if (mailbox.isFinished()) {
            byKey.remove(mailbox.key);
        }
    }

    /** Gives a mailbox its turn again, with the messages of an offer that were not handled. */
    void handBack(Mailbox mailbox, List<Mailbox.Item> unhandled) {
        if (!mailbox.equals(byKey.get(mailbox.key))) return;
        mailbox.putFirst(unhandled);
        turns.add(mailbox);
    }

    /** Its entity has left. The store gives the messages to the next holder. */
    void drop(Mailbox mailbox) {
        byKey.remove(mailbox.key);
        turns.remove(mailbox);
        mailbox.clear();
    }

    private void retryLater(Mailbox mailbox) {
        callbacks.postAfter(RETRY_AFTER, () -> {
            if (mailbox.retry()) turns.add(mailbox);
        });
    }
}
