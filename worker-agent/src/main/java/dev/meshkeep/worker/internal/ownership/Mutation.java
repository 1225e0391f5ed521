package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.placing.Residents;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Sends;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the game's code has done in one atomic save. Nothing of it is written yet. */
public final class Mutation implements Together {
    private static final Duration LONGEST_DELAY = Duration.ofDays(36_500);

    final Map<HeldEntity, Entity> before;
    final Map<HeldEntity, Entity> after = new LinkedHashMap<>();
    final List<HeldEntity> spawned = new ArrayList<>();
    final Set<HeldEntity> destroyed = new LinkedHashSet<>();
    final List<Message> sent = new ArrayList<>();
    final List<String> cancelled = new ArrayList<>();

    /** The first member that has a record. */
    final @Nullable HeldEntity sender;

    private final Roster roster;
    private final Residents residents;
    private final Placement placement;
    private final Reservations reservations;
    private final Sends sends;
    private boolean open = true;

    Mutation(
            Map<HeldEntity, Entity> before,
            Roster roster,
            Residents residents,
            Placement placement,
            Reservations reservations,
            Sends sends) {
        this.before = before;
        this.roster = roster;
        this.residents = residents;
        this.placement = placement;
        this.reservations = reservations;
        this.sends = sends;
        HeldEntity first = null;
        for (HeldEntity member : before.keySet()) {
            if (first == null && member.isStored()) first = member;
        }
        sender = first;
    }

    @Override
    public <T> T spawn(EntityType<T> type, T entity, Place place) {
        requireOpen();
        track(placement.create(type, entity, place));
        return entity;
    }

    @Override
    public <T> T spawn(EntityType<T> type, ReservedKey key, T entity, Place place) {
        requireOpen();
        HeldEntity created = placement.create(type, entity, place, key.key(), reservations.require(key).epoch);
        if (!created.isStored()) throw new IllegalArgumentException("a %s has no record to keep a key".formatted(type));
        track(created);
        return entity;
    }

    @Override
    public void destroy(Object entity) {
        requireOpen();
        destroyed.add(roster.require(entity));
    }

    @Override
    public String keyOf(Object entity) {
        return roster.require(entity).key;
    }

    @Override
    public <M> void send(String to, MessageType<M> type, M body) {
        add(to, type, body);
    }

    @Override
    public <M> String sendAt(Instant due, String to, MessageType<M> type, M body) {
        if (due.isBefore(Instant.EPOCH) || due.isAfter(Instant.parse("9999-01-01T00:00:00Z")))
            throw new IllegalArgumentException("the due time %s is not from 1970 to 9999".formatted(due));
        Message timer = add(to, type, body);
        timer.setDueAt(due.plusNanos(999_999).toEpochMilli());
        return Sends.keyOf(timer);
    }

    @Override
    public <M> String sendAfter(Duration delay, String to, MessageType<M> type, M body) {
        if (delay.isNegative() || delay.compareTo(LONGEST_DELAY) > 0)
            throw new IllegalArgumentException("the delay %s is not from 0 to 100 years".formatted(delay));
        Message timer = add(to, type, body);
        // The log's time is cut to whole milliseconds.
        timer.setDelayMs(delay.isZero() ? 0 : delay.plusNanos(1_999_999).toMillis());
        return Sends.keyOf(timer);
    }

    @Override
    public void cancel(String timerId) {
        requireRoom();
        cancelled.add(MessageRecords.checkKey(timerId));
    }

    /** A member's state afterwards, or null if it was destroyed. */
    public @Nullable Entity contentOf(HeldEntity member) {
        return after.get(member);
    }

    /** Whether it has done nothing but change its members, and send. */
    public boolean onlyChangesAndSends() {
        return spawned.isEmpty() && destroyed.isEmpty();
    }

    public int messages() {
        return sent.size() + cancelled.size();
    }

    /** Takes over the messages of an earlier mutation of the same members, so that both are written as one. */
    public void follow(Mutation earlier) {
        sent.addAll(0, earlier.sent);
        cancelled.addAll(0, earlier.cancelled);
    }

    void close() {
        open = false;
    }

    private void track(HeldEntity created) {
        residents.track(created);
        spawned.add(created);
    }

    private <M> Message add(String to, MessageType<M> type, M body) {
        requireRoom();
        Message message = sends.compose(sender, to, type.definition(), body);
        sent.add(message);
        return message;
    }

    private void requireRoom() {
        requireOpen();
        if (messages() == Limits.MAX_MESSAGES_PER_SAVE) {
            throw new IllegalArgumentException(
                    "an atomic save sends and cancels at most %d messages".formatted(Limits.MAX_MESSAGES_PER_SAVE));
        }
    }

    private void requireOpen() {
        if (!open) throw new IllegalStateException("this atomic save is over; use it only inside its mutation");
    }
}
