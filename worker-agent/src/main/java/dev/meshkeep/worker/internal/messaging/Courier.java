package dev.meshkeep.worker.internal.messaging;

import dev.meshkeep.schemas.event.FetchReturns;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.Returned;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.saving.Sends;
import java.util.BitSet;
import java.util.List;

/** Carries failed messages back to their senders. A partition cannot write to another, and an atomic batch can. */
public final class Courier {
    private final long incarnation;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Backlog backlog;
    private final Sends sends;

    /** The partitions that have not given an empty page since they called. */
    private final BitSet calling = new BitSet();

    private final BitSet toFetch = new BitSet();

    public Courier(long incarnation, Outbox outbox, Inbox inbox, Backlog backlog, Sends sends) {
        this.incarnation = incarnation;
        this.outbox = outbox;
        this.inbox = inbox;
        this.backlog = backlog;
        this.sends = sends;
    }

    public void calledBy(int partition) {
        if (!calling.get(partition)) toFetch.set(partition);
        calling.set(partition);
    }

    public void run() {
        if (toFetch.isEmpty() || !backlog.hasRoomForCheckpoints()) return;
        toFetch.stream()
                .forEach(partition -> inbox.expect(
                        outbox.addTo(partition, new FetchReturns()),
                        MessagePage.class,
                        page -> carry(partition, page)));
        toFetch.clear();
    }

    private void carry(int partition, MessagePage page) {
        calling.set(partition, !page.getMessages().isEmpty());
        toFetch.set(partition, !page.getMessages().isEmpty());
        for (StoredMessage failed : page.getMessages()) {
            Message was = failed.getMessage();
            Message back = sends.returnOf(failed);
            List<TransactionMember> members =
                    List.of(new TransactionMember(Sends.keyOf(was), 2L), new TransactionMember(Sends.keyOf(back), 1L));
            Transaction transaction =
                    new Transaction("return:" + was.getType(), incarnation, outbox.nextSequence(), members);
            outbox.makeAtomic();
            outbox.add(was.getTo(), new Returned(was.getId(), transaction));
            sends.write(back, transaction);
        }
        outbox.send();
    }
}
