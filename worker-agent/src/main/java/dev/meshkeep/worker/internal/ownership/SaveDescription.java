package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.saving.Sends;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the versions of one atomic save say of it. Only that of its first entity names the messages, which may be a thousand. The
 * members are the union of what its versions name.
 */
final class SaveDescription {
    private @Nullable String first;
    private @Nullable Transaction whole;
    private @Nullable Transaction entitiesOnly;

    SaveDescription(
            @Nullable String id,
            long writer,
            long sequence,
            Mutation mutation,
            List<HeldEntity> deleted,
            AtomicWrites.@Nullable Consumed consumed) {
        List<TransactionMember> members = new ArrayList<>();
        for (HeldEntity entity : mutation.after.keySet()) add(members, entity, mutation);
        for (HeldEntity entity : deleted) add(members, entity, mutation);
        if (id == null || members.isEmpty()) return;
        first = members.get(0).getKey();
        entitiesOnly = new Transaction(id, writer, sequence, members);
        List<TransactionMember> all = new ArrayList<>(members);
        for (Message message : mutation.sent) all.add(new TransactionMember(Sends.keyOf(message), 1L));
        for (HandlerOutcome outcome : consumed == null ? List.<HandlerOutcome>of() : consumed.outcomes()) {
            if (outcome.getFailure() == null)
                all.add(new TransactionMember(MessageRecords.keyOf(first, outcome.getId()), 2L));
        }
        whole = new Transaction(id, writer, sequence, all);
    }

    @Nullable
    Transaction of(HeldEntity entity) {
        return entity.key.equals(first) ? whole : entitiesOnly;
    }

    /** The store adds the message itself. */
    @Nullable
    Transaction ofAMessage() {
        Transaction save = entitiesOnly;
        return save == null
                ? null
                : new Transaction(
                        save.getId(),
                        save.getWriter(),
                        save.getSequence(),
                        List.of(save.getMembers().get(0)));
    }

    private static void add(List<TransactionMember> members, HeldEntity entity, Mutation mutation) {
        members.add(
                entity.equals(mutation.sender) ? 0 : members.size(), new TransactionMember(entity.key, entity.epoch));
    }
}
