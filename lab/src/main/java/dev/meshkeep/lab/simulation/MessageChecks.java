package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.MESSAGES_TAKE_EFFECT_ONCE;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Answered;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.state.StateBlob;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows each message by its serial, from the versions that the store publishes. */
final class MessageChecks {
    /** Messages that must take effect in the order of their serials. */
    private record Channel(String from, long senderId, String to) {}

    private record Taker(String key, long id) {}

    private record Open(StoredMessage stored, Post post) {}

    private final World world;
    private final ObjIntConsumer<Integer> countItem;
    private final Map<String, Open> open = new TreeMap<>();
    private final Set<String> ended = new HashSet<>();
    private final Set<Long> stored = new TreeSet<>();
    /** By serial, the key and id of the things whose state shows its effect. Only in the middle of a rollback are there two. */
    private final Map<Long, Set<Taker>> effective = new HashMap<>();

    private final Set<Long> ordered = new HashSet<>();
    /** By serial, when it last took effect. */
    private final Map<Long, Long> everEffective = new HashMap<>();
    /** Those whose takers a rollback has deleted, since play had done so by the time that it went back to. */
    private final Set<Long> endedWithTheirTakers = new HashSet<>();

    private final Set<Long> givenUp = new HashSet<>();
    private final Set<Long> vanishing = new HashSet<>();
    private final Map<String, Long> askedById = new HashMap<>();
    private final Map<Long, Channel> channels = new HashMap<>();
    private final Map<Channel, Long> lastEffective = new HashMap<>();
    private final Map<String, List<Long>> takenByThing = new HashMap<>();

    MessageChecks(World world, ObjIntConsumer<Integer> countItem) {
        this.world = world;
        this.countItem = countItem;
    }

    void acknowledged(long serial) {
        Guarantee.NOTHING_ACKNOWLEDGED_IS_LOST.require(
                stored.contains(serial), "the message %d was acknowledged, and never stored", serial);
    }

    /** Somebody has asked that it be dropped. */
    void giveUp(long serial) {
        givenUp.add(serial);
    }

    /** Their effects may show only in what the entity sends as it goes, which is on another partition. */
    void mayVanishWith(List<Long> serials) {
        vanishing.addAll(serials);
    }

    boolean hasTakenEffect(long serial) {
        return everEffective.containsKey(serial) || vanishing.contains(serial);
    }

    void onMessage(String key, @Nullable EntityRecord record, boolean byRollback) {
        if (byRollback) world.meet(HardCase.MESSAGE_ROLLED_BACK);
        Open old = open.remove(key);
        if (old != null) old.post().items().forEach(item -> countItem.accept(item, -1));
        if (record == null || record.getChange() == Change.DELETED) return;
        StoredMessage now = MessageRecords.messageOf(record.getEntity());
        MessageState state = now.getState();
        if (state == MessageState.HANDLED || state == MessageState.DISCARDED || state == MessageState.RESERVED) return;
        Message message = now.getMessage();
        Post post = Post.of(message);
        open.put(key, new Open(now, post));
        post.items().forEach(item -> countItem.accept(item, 1));
        post.items().forEach(world.store.tools::noteBirth);
        world.store.tools.noteBirth((int) post.serial());
        if (MessageRecords.isFromBackend(message)) ordered.add(post.serial());
        if (state == MessageState.DEAD || byRollback) channels.remove(post.serial());
        // What has come and gone since is undone without a version.
        if (byRollback) takersOf(post.serial()).removeIf(this::isGone);
        if (!stored.add(post.serial())) return;
        if (message.getAsker() != 0) askedById.put(message.getId(), post.serial());
        if (state == MessageState.WAITING && post.senderId() != 0 && post.dueMs() == 0)
            channels.put(post.serial(), new Channel(message.getFrom(), post.senderId(), message.getTo()));
        if (!post.lastWill().isEmpty()) {
            post.lastWill().forEach(channels::remove);
            took(message.getFrom(), post.senderId(), post.lastWill(), true);
        }
    }

    void onThing(String key, long id, Entity entity) {
        takenIn(entity).ifPresent(taken -> took(key, id, taken, false));
    }

    void onRolledBack(String key, StoreChecks.@Nullable Known old, StoreChecks.Known next) {
        if (old != null && !old.isGone() && next.isGone()) {
            takenByThing.getOrDefault(key + old.facts().id(), List.of()).stream()
                    .map(Math::abs)
                    .filter(serial ->
                            everEffective.getOrDefault(serial, Long.MAX_VALUE) < world.store.tools.goesBackTo())
                    .forEach(endedWithTheirTakers::add);
        }
        if (old != null && !old.isGone()) undo(new Taker(key, old.facts().id()));
        Taker taker = new Taker(key, next.facts().id());
        takenIn(next.record().getEntity()).ifPresent(taken -> {
            undo(taker);
            takenByThing.put(key + taker.id(), taken);
            taken.forEach(serial -> takersOf(Math.abs(serial)).add(taker));
        });
    }

    private void undo(Taker taker) {
        takenByThing.remove(taker.key() + taker.id());
        ended.remove(taker.key() + taker.id());
        effective.values().forEach(takers -> takers.remove(taker));
    }

    private boolean isGone(Taker taker) {
        StoreChecks.Known known = world.store.known(taker.key());
        return known == null || known.isGone() || known.facts().id() != taker.id();
    }

    private Set<Taker> takersOf(long serial) {
        return effective.computeIfAbsent(serial, none -> new HashSet<>());
    }

    private static Optional<List<Long>> takenIn(Entity entity) {
        return Optional.ofNullable(
                        StateBlob.parse(StateBlob.bytesOf(entity.getState())).get(PostHandlers.TAKEN))
                .map(PostHandlers.SERIALS::decode);
    }

    private void took(String key, long id, List<Long> taken, boolean isLast) {
        List<Long> before = takenByThing.getOrDefault(key + id, List.of());
        // The last will may overtake saves of its entity.
        if (before.size() > taken.size() && ended.contains(key + id)) return;
        if (isLast) ended.add(key + id);
        takenByThing.put(key + id, taken);
        MESSAGES_TAKE_EFFECT_ONCE.require(
                taken.size() >= before.size() && taken.subList(0, before.size()).equals(before),
                "%s had taken %s, and now %s",
                key,
                before,
                taken);
        taken.subList(before.size(), taken.size()).forEach(serial -> takeEffect(serial, new Taker(key, id)));
    }

    void onReply(Object body) {
        if (body instanceof Answered answered && answered.getFailure() != null)
            giveUp(askedById.getOrDefault(answered.getId(), 0L));
        if (body instanceof Mail mail && mail.getFetched()) world.meet(HardCase.MAIL_FETCHED);
    }

    /** What should have happened by now, if the faults have stopped. */
    Stream<String> lacking(Predicate<String> isLoaded) {
        return open.values().stream()
                .filter(one -> {
                    String to = one.stored().getMessage().getTo();
                    StoreChecks.Known recipient = world.store.known(to);
                    return switch (one.stored().getState()) {
                        case DEAD -> false;
                        case WAITING ->
                            to.startsWith("bank:")
                                    || isLoaded.test(to)
                                    || recipient == null
                                    || recipient.record().getChange() == Change.DELETED;
                        default -> true;
                    };
                })
                .map(one -> "the message %d to %s is still %s"
                        .formatted(
                                one.post().serial(),
                                one.stored().getMessage().getTo(),
                                one.stored().getState()));
    }

    /** Once the mesh is at rest, each has had its effect, has come back, or is still stored. */
    void checkAccounts() {
        Set<Long> kept = open.values().stream().map(one -> one.post().serial()).collect(Collectors.toSet());
        for (long serial : stored) {
            boolean took = !takersOf(serial).isEmpty();
            // A rollback to before it was sent unsends any but a backend's.
            boolean isUnsent = !ordered.contains(serial) && world.store.tools.mayBeUndone((int) serial);
            MESSAGES_TAKE_EFFECT_ONCE.require(
                    took != kept.contains(serial)
                            || (!took
                                    && (givenUp.contains(serial) || isUnsent || endedWithTheirTakers.contains(serial))),
                    "the message %d %s",
                    serial,
                    took ? "has taken effect, and is still stored" : "is lost");
        }
    }

    private void takeEffect(long signedSerial, Taker taker) {
        String key = taker.key();
        long serial = Math.abs(signedSerial);
        MESSAGES_TAKE_EFFECT_ONCE.require(stored.contains(serial), "%s took %d, which was never stored", key, serial);
        MESSAGES_TAKE_EFFECT_ONCE.require(takersOf(serial).isEmpty(), "%d took effect again, on %s", serial, key);
        takersOf(serial).add(taker);
        everEffective.put(serial, world.store.tools.versionLog.now());
        Channel channel = channels.remove(serial);
        if (channel == null || signedSerial < 0) return;
        Long last = lastEffective.put(channel, serial);
        MESSAGES_TAKE_EFFECT_ONCE.require(
                last == null || last < serial, "%d came after %d on %s", serial, last, channel);
    }
}
