package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Effects;
import dev.meshkeep.sidecar.protocol.Send;
import dev.meshkeep.sidecar.protocol.Spawn;
import dev.meshkeep.sidecar.protocol.Timer;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.sidecar.wire.Protocol;
import dev.meshkeep.worker.ReservedKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Turns what the game has already done in an atomic save into the same for the core, and undoes it if that fails. */
final class Mutations {
    /** One atomic save, whose values have been checked. */
    final class Mutation {
        private final Map<Long, Mirror.Checked> members = new LinkedHashMap<>();
        private final IdentityHashMap<Spawn, Mirror> spawns = new IdentityHashMap<>();
        private final List<Consumer<dev.meshkeep.worker.Together>> sends = new ArrayList<>();
        private final List<Mirror> destroyed = new ArrayList<>();
        private final Effects effects;

        private Mutation(List<Update> updates, Effects effects) {
            this.effects = effects;
            for (Update update : updates) {
                Mirror member = mirrors.find(update.getEntity());
                // One that has left fails the save before its content is looked at.
                members.put(
                        update.getEntity(),
                        member == null
                                ? new Mirror.Checked(update.getContent(), null)
                                : member.check(update.getContent()));
            }
            effects.getSpawns().forEach(spawn -> spawns.put(spawn, introduce(spawn)));
            effects.getSends().forEach(send -> sends.add(senderOf(send)));
        }

        List<Mirror> members() {
            return members.keySet().stream().map(mirrors::require).toList();
        }

        void applyTo(dev.meshkeep.worker.Together tx) {
            members.forEach((id, content) -> mirrors.take(mirrors.require(id), content));
            for (Spawn spawn : effects.getSpawns()) {
                Mirror mirror = requireNonNull(spawns.get(spawn));
                var place = mirrors.resolve(spawn.getPlace());
                if (spawn.getReservation() == 0) {
                    tx.spawn(mirror.type.core, mirror, place);
                } else {
                    tx.spawn(mirror.type.core, reservations.apply(spawn.getReservation()), mirror, place);
                }
                mirror.givenName = null;
            }
            effects.getDestroys().forEach(id -> destroyed.add(mirrors.require(id)));
            destroyed.forEach(tx::destroy);
            sends.forEach(send -> send.accept(tx));
            effects.getCancels().forEach(tx::cancel);
        }

        /** The core has taken it. */
        void keep() {
            destroyed.forEach(mirrors::drop);
        }

        /** The core has not, and its own copies are as they were. */
        void undo() {
            effects.getSpawns()
                    .forEach(spawn -> mirrors.left(requireNonNull(spawns.get(spawn)), DepartureKind.REJECTED));
            Set<Mirror> touched = new LinkedHashSet<>();
            members.keySet().stream()
                    .map(mirrors::find)
                    .filter(Objects::nonNull)
                    .forEach(touched::add);
            for (long id : effects.getDestroys()) {
                Mirror dropped = mirrors.find(id);
                if (dropped == null) continue;
                mirrors.drop(dropped);
                touched.add(dropped);
            }
            touched.forEach(mirrors::putBack);
        }
    }

    private final Declarations declarations;
    private final Mirrors mirrors;
    private final LongFunction<ReservedKey> reservations;
    private final String keyPrefix;
    private long lastSpawn;
    private long lastTimer;

    Mutations(Declarations declarations, Mirrors mirrors, LongFunction<ReservedKey> reservations, String keyPrefix) {
        this.declarations = declarations;
        this.mirrors = mirrors;
        this.reservations = reservations;
        this.keyPrefix = keyPrefix;
    }

    Mutation prepare(List<Update> members, Effects effects) {
        return new Mutation(members, effects);
    }

    /** The game has this entity already, so it must be spawned or rejected. */
    Mirror introduce(Spawn spawn) {
        lastSpawn = requireNew("spawn", spawn.getEntity(), lastSpawn);
        Mirror mirror = declarations.type(spawn.getType()).mirrorOf(spawn.getContent());
        mirror.givenName = nameOf(lastSpawn);
        mirrors.add(lastSpawn, mirror);
        return mirror;
    }

    private Consumer<dev.meshkeep.worker.Together> senderOf(Send send) {
        GameMessage type = declarations.message(send.getType());
        List<byte[]> values = List.of(type.body.check(send.getBody()));
        Timer timer = send.getTimer();
        if (timer == null) return tx -> tx.send(send.getTo(), type.core, new GameMessage.Body(values, null));
        lastTimer = requireNew("timer", timer.getId(), lastTimer);
        GameMessage.Body body = new GameMessage.Body(values, nameOf(lastTimer));
        return timer.getAbsolute()
                ? tx -> tx.sendAt(Instant.ofEpochMilli(timer.getMillis()), send.getTo(), type.core, body)
                : tx -> tx.sendAfter(Duration.ofMillis(timer.getMillis()), send.getTo(), type.core, body);
    }

    private String nameOf(long id) {
        return keyPrefix + HexFormat.of().toHexDigits(id, 12);
    }

    /** A name that came twice would be one record for two things. */
    private static long requireNew(String what, long id, long last) {
        if (id <= last || id >= Protocol.ID_LIMIT)
            throw Hangup.violation("the id %d of a %s is not above the last, %d, and below 2^48", id, what, last);
        return id;
    }
}
