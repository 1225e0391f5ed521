package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.AnswerPatch;
import dev.meshkeep.schemas.event.CancelTimer;
import dev.meshkeep.schemas.event.Conflicted;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.IntentRange;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.Returned;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes that an atomic batch consists of. */
public final class AtomicParts {
    /** An intent, or a page of intents, has at most so many bytes, or else a single part. */
    public static final int PAGE_BYTES = 512 << 10;

    private static final int FIXED_BYTES = 160;
    private static final int BYTES_PER_CHAR = 3;

    private AtomicParts() {}

    /** Whether a request's body is a write that can be applied without the requests before it. */
    public static boolean standsAlone(Object body) {
        return (body instanceof Save save && !save.getPoseOnly())
                || body instanceof Delete
                || body instanceof HandOver
                || body instanceof Release
                || body instanceof AnswerPatch
                || body instanceof Send
                || body instanceof Handled
                || body instanceof CancelTimer
                || body instanceof Returned;
    }

    /** The partition that keeps an incarnation's intents. */
    public static int homeOf(long incarnation, int partitions) {
        return Math.floorMod(incarnation, partitions);
    }

    /** Those of some intents that were open earlier, and still are. */
    public static List<IntentRange> stillOpen(List<IntentRange> earlier, List<IntentRange> now) {
        return earlier.stream()
                .filter(was -> now.stream()
                        .anyMatch(is -> is.getIncarnation() == was.getIncarnation() && is.getFirst() < was.getNext()))
                .toList();
    }

    public static int bytesOf(List<Part> parts) {
        int bytes = 0;
        for (Part part : parts) bytes += bytesOf(part.getKey(), part.getBody());
        return bytes;
    }

    /** No less than a write's encoded size. */
    public static int bytesOf(String key, Object body) {
        return FIXED_BYTES + bytesOf(key) + bytesOfBody(body);
    }

    private static int bytesOfBody(Object body) {
        if (body instanceof Save save)
            return bytesOf(save.getEntity()) + bytesOf(save.getReason()) + bytesOf(save.getTransaction());
        if (body instanceof Delete delete) return bytesOf(delete.getReason()) + bytesOf(delete.getTransaction());
        if (body instanceof Release release) return bytesOf(release.getEntity()) + bytesOf(release.getReason());
        if (body instanceof HandOver handOver)
            return bytesOf(handOver.getEntity())
                    + handOver.getParcel().getTravelling().remaining();
        if (body instanceof AnswerPatch answer) return bytesOf(answer.getSavedBy()) + bytesOfBody(answer.getOutcome());
        if (body instanceof Send send) return bytesOf(send.getMessage()) + bytesOf(send.getTransaction());
        if (body instanceof Handled handled) return bytesOf(handled);
        if (body instanceof CancelTimer cancel) return bytesOf(cancel.getId()) + bytesOf(cancel.getTransaction());
        if (body instanceof Returned back) return bytesOf(back.getId()) + bytesOf(back.getTransaction());
        if (body instanceof Edit edit)
            return bytesOf(edit.getEntity()) + bytesOf(edit.getSavedBy()) + bytesOf(edit.getReason());
        if (body instanceof Conflicted conflicted) return bytesOf(conflicted.getPresent());
        return bytesOf(((Declined) body).getDetail());
    }

    private static int bytesOf(Message message) {
        return bytesOf(message.getId())
                + bytesOf(message.getTo())
                + bytesOf(message.getType())
                + bytesOf(message.getFrom())
                + bytesOf(message.getReturned())
                + message.getBody().remaining();
    }

    private static int bytesOf(Handled handled) {
        int bytes =
                bytesOf(handled.getTransaction()) + (handled.getSave() == null ? 0 : bytesOfBody(handled.getSave()));
        for (HandlerOutcome outcome : handled.getOutcomes())
            bytes += 20 + bytesOf(outcome.getId()) + outcome.getAnswer().remaining() + bytesOf(outcome.getFailure());
        return bytes;
    }

    private static int bytesOf(@Nullable Failure failure) {
        return failure == null ? 0 : bytesOf(failure.getDetail());
    }

    public static int bytesOf(@Nullable Entity entity) {
        if (entity == null) return 0;
        Location at = entity.getLocation();
        return entity.getState().remaining()
                + bytesOf(entity.getTypeName())
                + bytesOf(entity.getName())
                + bytesOf(at.getScope())
                + bytesOf(at.getContainer())
                + bytesOf(at.getPart())
                + bytesOf(at.getCarrier());
    }

    private static int bytesOf(@Nullable Transaction transaction) {
        if (transaction == null) return 0;
        int bytes = bytesOf(transaction.getId());
        for (TransactionMember member : transaction.getMembers()) bytes += 12 + bytesOf(member.getKey());
        return bytes;
    }

    private static int bytesOf(String text) {
        return BYTES_PER_CHAR * text.length();
    }
}
