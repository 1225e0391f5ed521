package dev.meshkeep.worker.internal.messaging;

import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.messaging.Mailbox.Item;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.type.Handlers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The turns of entities whose handlers run in another process. Each has one offer of messages out at a time. */
public final class RemoteTurns {
    private static final int MAX_MESSAGES = 256;
    private static final int MAX_BODY_BYTES = 256 << 10;

    /** A message that this build can handle. */
    record Handleable(Item item, Handlers.Handler handler, Object body) {}

    private final RemoteGame game;
    private final Mailboxes mailboxes;
    private final HandlerRuns runs;

    public RemoteTurns(RemoteGame game, Mailboxes mailboxes, HandlerRuns runs) {
        this.game = game;
        this.mailboxes = mailboxes;
        this.runs = runs;
    }

    boolean isUsed() {
        return game.isRemote();
    }

    boolean mayBegin(HeldEntity entity, Mailbox mailbox) {
        return !mailbox.hasOfferOut() && game.takesMail(entity.object);
    }

    /**
     * Offers a message, with those right behind it that can be handled too.
     *
     * @param whenWritten runs after their outcomes
     */
    void offer(
            HeldEntity entity,
            Mailbox mailbox,
            Handleable first,
            Function<Item, @Nullable Handleable> resolve,
            Runnable whenWritten) {
        List<Handleable> offered = new ArrayList<>(List.of(first));
        int bytes = 0;
        while (!mailbox.hasSuspects() && offered.size() < MAX_MESSAGES && bytes < MAX_BODY_BYTES) {
            // One that is postponed now would get ahead of an earlier one that the game hands back.
            Item item = mailbox.peekIfDue();
            Handleable next = item == null ? null : resolve.apply(item);
            if (next == null) break;
            mailbox.take();
            offered.add(next);
            bytes += next.item().message().getBody().remaining();
        }
        mailbox.setOfferOut(true);
        game.deliver(
                entity.object,
                offered.stream()
                        .map(one -> new RemoteGame.Offer(one.item().stored, one.body()))
                        .toList(),
                code -> {
                    int counted = write(entity, mailbox, offered, code);
                    if (!entity.isGone() && !code.isEmpty()) whenWritten.run();
                    return counted;
                });
    }

    private int write(HeldEntity entity, Mailbox mailbox, List<Handleable> offered, List<Handlers.Code> code) {
        HandlerRuns.Batch batch = runs.begin(entity);
        int taken = 0;
        boolean threw = false;
        while (taken < Math.min(code.size(), offered.size()) && !threw) {
            if (!batch.hasRoom()) {
                batch.write();
                batch = runs.begin(entity);
            }
            if (entity.isGone()) break;
            Handleable next = offered.get(taken);
            Handlers.Handler outcome = new Handlers.Handler(next.handler().message(), code.get(taken++));
            if (!batch.run(next.item(), outcome, next.body())) mailbox.postpone(next.item());
            threw = batch.hasThrown();
        }
        batch.write();
        mailbox.setOfferOut(false);
        mailboxes.handBack(
                mailbox, offered.stream().skip(taken).map(Handleable::item).toList());
        return threw ? taken - 1 : taken;
    }
}
