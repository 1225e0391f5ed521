package dev.meshkeep.worker.internal.messaging;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.messaging.Mailbox.Item;
import dev.meshkeep.worker.internal.ownership.AtomicWrites;
import dev.meshkeep.worker.internal.ownership.Mutation;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Sends;
import dev.meshkeep.worker.type.BodyCodec;
import dev.meshkeep.worker.type.Handlers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs an entity's handlers, and writes what several of them did as one save. */
public final class HandlerRuns {
    private static final int ATTEMPTS = 3;
    private static final int MAX_MESSAGES = 256;
    private static final int MAX_ANSWER_BYTES = 128 << 10;

    /** The runs for one entity that are not written yet. */
    final class Batch {
        private final HeldEntity entity;
        private final List<HandlerOutcome> outcomes = new ArrayList<>();
        private final List<Runnable> afterSave = new ArrayList<>();
        private final List<Message> handled = new ArrayList<>();
        private @Nullable Mutation done;
        private int answerBytes;
        private boolean written;
        private boolean hasThrown;

        private Batch(HeldEntity entity) {
            this.entity = entity;
        }

        int size() {
            return outcomes.size();
        }

        boolean hasThrown() {
            return hasThrown;
        }

        boolean hasRoom() {
            return !written
                    && outcomes.size() < MAX_MESSAGES
                    && answerBytes < MAX_ANSWER_BYTES
                    && (done == null || (done.onlyChangesAndSends() && done.messages() < MAX_MESSAGES));
        }

        /** False if the message is to be tried again. */
        boolean run(Item item, Handlers.Handler handler, Object body) {
            Message message = item.message();
            try {
                attempt(item, handler, body);
                return true;
            } catch (HandlerRun.Refusal refusal) {
                return fail(message, FailureCause.REFUSED, String.valueOf(refusal.getMessage()));
            } catch (Throwable thrown) {
                hasThrown = true;
                String where = "the handler of " + message.getType() + " on " + entity.key;
                callbacks.post(() -> callbacks.report(where, thrown));
                return item.failedTimes() >= ATTEMPTS && fail(message, FailureCause.FAILED, thrown.toString());
            }
        }

        /** False if the entity has left, so that its next holder decides. */
        boolean fail(Message message, FailureCause cause, String detail) {
            if (written) return false;
            Failure failure = new Failure(cause, Limits.fitText(detail));
            outcomes.add(new HandlerOutcome(message.getId(), MessageRecords.NOTHING, failure));
            return true;
        }

        void write() {
            if (written) return;
            written = true;
            if (outcomes.isEmpty()) return;
            Mutation mutation = done;
            boolean isOneWrite = mutation == null || (mutation.onlyChangesAndSends() && mutation.messages() == 0);
            if (mutation == null || (isOneWrite && isStored(mutation.contentOf(entity)))) {
                outbox.add(entity.key, entity.partition, new Handled(entity.epoch, outcomes, null, null), answerBytes);
            } else {
                if (!isOneWrite) outbox.makeAtomic();
                String id = "message:" + handled.get(0).getType();
                atomicWrites.write(id, mutation, new AtomicWrites.Consumed(entity, outcomes, reason()));
            }
            if (!afterSave.isEmpty()) {
                Promise<Saved> saved = promises.confirm("the handling of a message by " + entity.key);
                saved.otherwise(interrupted -> {});
                afterSave.forEach(action -> saved.then(stored -> action.run()));
            } else if (!isOneWrite) {
                outbox.send();
            }
        }

        private void attempt(Item item, Handlers.Handler handler, Object body) {
            Entity before = done == null ? captures.capture(entity) : requireNonNull(done.contentOf(entity));
            BodyCodec answerCodec =
                    item.message().getReturned() == null ? handler.message().answer() : null;
            ByteBuffer[] answer = {MessageRecords.NOTHING};
            List<Runnable> actions = new ArrayList<>();
            Consumer<Together> code = save -> {
                HandlerRun run = new HandlerRun(save, item.stored, actions);
                Object result = handler.code().run(entity.object, body, run);
                run.throwIfRefused();
                if (answerCodec != null)
                    answer[0] = sends.encode(answerCodec, requireNonNull(result, "the answer is null"));
            };
            Mutation next = atomicWrites.attempt("the handler", Map.of(entity, before), code, this::write);
            if (done != null) next.follow(done);
            done = next;
            outcomes.add(new HandlerOutcome(item.message().getId(), answer[0], null));
            answerBytes += answer[0].remaining();
            afterSave.addAll(actions);
            handled.add(item.message());
        }

        private boolean isStored(@Nullable Entity content) {
            return Objects.equals(content, entity.lastSent())
                    && outbox.isConfirmed(entity.partition, entity.lastSequence());
        }

        /** For the entity's history. */
        private String reason() {
            Message first = handled.get(0);
            String what = first.getReturned() == null ? first.getType() : "returned " + first.getType();
            String from = MessageRecords.isFromBackend(first) ? first.getId() : first.getFrom();
            return Limits.fitText((from.isEmpty() ? what : what + " from " + from)
                    + (handled.size() == 1 ? "" : ", and " + (handled.size() - 1) + " more"));
        }
    }

    private final Outbox outbox;
    private final Promises promises;
    private final Captures captures;
    private final Sends sends;
    private final AtomicWrites atomicWrites;
    private final Callbacks callbacks;

    public HandlerRuns(
            Outbox outbox,
            Promises promises,
            Captures captures,
            Sends sends,
            AtomicWrites atomicWrites,
            Callbacks callbacks) {
        this.outbox = outbox;
        this.promises = promises;
        this.captures = captures;
        this.sends = sends;
        this.atomicWrites = atomicWrites;
        this.callbacks = callbacks;
    }

    Batch begin(HeldEntity entity) {
        return new Batch(entity);
    }
}
