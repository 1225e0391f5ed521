package dev.meshkeep.worker.internal.messaging;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.ReturnedMessage;
import dev.meshkeep.worker.Together;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a handler is given: the atomic save, and what there is to know of its message. */
final class HandlerRun implements ReturnedMessage {
    /** Ends the mutation of a handler that has refused, so that it is undone. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(String why) {
            super(why, null, false, false);
        }
    }

    private final Together save;
    private final StoredMessage stored;
    private final List<Runnable> afterSave;
    private @Nullable String refusal;

    HandlerRun(Together save, StoredMessage stored, List<Runnable> afterSave) {
        this.save = save;
        this.stored = stored;
        this.afterSave = afterSave;
    }

    void throwIfRefused() {
        if (refusal != null) throw new Refusal(refusal);
    }

    @Override
    public String key() {
        return stored.getMessage().getTo();
    }

    @Override
    public Optional<String> sender() {
        return Optional.of(stored.getMessage().getFrom()).filter(key -> !key.isEmpty());
    }

    @Override
    public Instant sentAt() {
        return Instant.ofEpochMilli(stored.getSentAt());
    }

    @Override
    public void refuse(String why) {
        refusal = requireNonNull(why);
    }

    @Override
    public void afterSave(Runnable action) {
        afterSave.add(action);
    }

    @Override
    public Cause cause() {
        return Cause.valueOf(stored.getMessage().getReturned().getCause().name());
    }

    @Override
    public String detail() {
        return stored.getMessage().getReturned().getDetail();
    }

    @Override
    public <T> T spawn(EntityType<T> type, T entity, Place place) {
        return save.spawn(type, entity, place);
    }

    @Override
    public <T> T spawn(EntityType<T> type, ReservedKey key, T entity, Place place) {
        return save.spawn(type, key, entity, place);
    }

    @Override
    public void destroy(Object entity) {
        save.destroy(entity);
    }

    @Override
    public String keyOf(Object entity) {
        return save.keyOf(entity);
    }

    @Override
    public <M> void send(String to, MessageType<M> type, M body) {
        save.send(to, type, body);
    }

    @Override
    public <M> String sendAt(Instant due, String to, MessageType<M> type, M body) {
        return save.sendAt(due, to, type, body);
    }

    @Override
    public <M> String sendAfter(Duration delay, String to, MessageType<M> type, M body) {
        return save.sendAfter(delay, to, type, body);
    }

    @Override
    public void cancel(String timerId) {
        save.cancel(timerId);
    }
}
