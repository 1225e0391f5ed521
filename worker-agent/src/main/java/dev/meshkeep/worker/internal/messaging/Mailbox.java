package dev.meshkeep.worker.internal.messaging;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.FetchMail;
import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.StoredMessage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The messages that the store has given this incarnation for one entity, and that are not handled yet. */
final class Mailbox {
    /** Beyond it a mailbox takes in no more, so that one entity's stuck messages leave room for the others. */
    private static final long MAX_POSTPONED_BYTES = 4 << 20;

    private static final int SUSPECTS = 256;

    /** A message with what has been tried. */
    static final class Item {
        final StoredMessage stored;
        private final int bytes;
        private int failures;
        private boolean unknown;

        private Item(StoredMessage stored) {
            this.stored = stored;
            this.bytes = 200 + MessageRecords.sizeOf(stored);
        }

        Message message() {
            return stored.getMessage();
        }

        /** Counts a failure. */
        int failedTimes() {
            return ++failures;
        }

        boolean isUnknown() {
            return unknown;
        }

        /** This build cannot handle it, so it waits for another. */
        void markUnknown() {
            unknown = true;
        }
    }

    final String key;
    final long epoch;

    private final LongConsumer readyBytes;
    private final Consumer<Mailbox> retryLater;
    private final Deque<Item> ready = new ArrayDeque<>();

    /** Those that are to be tried again, and the later ones of their senders. */
    private final List<Item> postponed = new ArrayList<>();

    private final Set<String> postponedSenders = new HashSet<>();
    private long postponedBytes;
    private @Nullable Item firstUnknown;
    private long lastNumber;

    /** The store has others, which it does not send unasked. */
    private boolean behind;

    private boolean fetching;

    /** Some are with a game in another process. */
    private boolean offerOut;

    /** How many more are to be handled one at a time, and the request that must be judged before the next is. */
    private int suspects;

    private long awaitedSequence;

    /** @param readyBytes hears by how much those that are ready grow or shrink */
    Mailbox(Mail first, LongConsumer readyBytes, Consumer<Mailbox> retryLater) {
        this.key = first.getKey();
        this.epoch = first.getEpoch();
        this.suspects = first.getSuspect() ? SUSPECTS : 0;
        this.readyBytes = readyBytes;
        this.retryLater = retryLater;
    }

    void add(Mail mail, boolean workerHasRoom) {
        if (behind && !mail.getFetched()) return;
        fetching = false;
        boolean fits = workerHasRoom && postponedBytes < MAX_POSTPONED_BYTES;
        behind = !fits || mail.getMore();
        if (!fits) return;
        for (StoredMessage stored : mail.getMessages()) {
            Item item = new Item(stored);
            ready.add(item);
            lastNumber = stored.getNumber();
            readyBytes.accept(item.bytes);
        }
    }

    /** The next message that does not have to wait for an earlier one of its sender. */
    @Nullable
    Item take() {
        for (Item next; (next = ready.poll()) != null; ) {
            readyBytes.accept(-next.bytes);
            if (isDue(next)) return next;
            // Only on a later turn, so that two builds which cannot handle it pass it on slowly.
            if (next.unknown && firstUnknown == null) firstUnknown = next;
            postpone(next);
        }
        return null;
    }

    /** The next message, if {@link #take} would give just that. */
    @Nullable
    Item peekIfDue() {
        Item next = ready.peek();
        return next != null && isDue(next) ? next : null;
    }

    private boolean isDue(Item next) {
        return !next.unknown && !postponedSenders.contains(next.message().getFrom());
    }

    void putFirst(List<Item> items) {
        for (int i = items.size() - 1; i >= 0; i--) {
            ready.addFirst(items.get(i));
            readyBytes.accept(items.get(i).bytes);
        }
    }

    boolean hasOfferOut() {
        return offerOut;
    }

    void setOfferOut(boolean out) {
        offerOut = out;
    }

    void postpone(Item item) {
        if (postponed.isEmpty()) retryLater.accept(this);
        postponed.add(item);
        postponedBytes += item.bytes;
        if (!item.message().getFrom().isEmpty())
            postponedSenders.add(item.message().getFrom());
    }

    /** Makes the postponed ones ready again, and says whether there were any. */
    boolean retry() {
        boolean any = !postponed.isEmpty();
        for (int i = postponed.size() - 1; i >= 0; i--) ready.addFirst(postponed.get(i));
        readyBytes.accept(postponedBytes);
        postponed.clear();
        postponedSenders.clear();
        postponedBytes = 0;
        return any;
    }

    /** Gives one that waits for another build, once for each retry. */
    @Nullable
    Item firstUnknown() {
        Item first = firstUnknown;
        firstUnknown = null;
        return first;
    }

    boolean hasReady() {
        return !ready.isEmpty();
    }

    boolean wantsMore() {
        return behind && !fetching && postponedBytes < MAX_POSTPONED_BYTES;
    }

    FetchMail fetch() {
        fetching = true;
        return new FetchMail(epoch, lastNumber);
    }

    boolean isFinished() {
        return !behind && ready.isEmpty() && postponed.isEmpty();
    }

    boolean hasSuspects() {
        return suspects > 0;
    }

    long awaitedSequence() {
        return awaitedSequence;
    }

    void clearedSuspect(long sequence) {
        suspects--;
        awaitedSequence = sequence;
    }

    void clear() {
        retry();
        ready.forEach(item -> readyBytes.accept(-item.bytes));
        ready.clear();
    }
}
