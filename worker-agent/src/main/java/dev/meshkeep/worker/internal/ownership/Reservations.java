package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.roster.Roster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Keys that the store keeps for this incarnation, so that an atomic save can create them. */
public final class Reservations {
    /** One request for a key. */
    static final class Reservation implements ReservedKey {
        private final String key;
        private final Promise<ReservedKey> promise;
        private long sequence;
        long epoch;

        private Reservation(String key, Promise<ReservedKey> promise) {
            this.key = key;
            this.promise = promise;
        }

        @Override
        public String key() {
            return key;
        }
    }

    private final Roster roster;
    private final Outbox outbox;
    private final Promises promises;
    private final KeyWaits keyWaits;
    private final Callbacks callbacks;
    private final RemoteGame game;
    private final Map<String, Reservation> byKey = new HashMap<>();

    public Reservations(
            Roster roster, Outbox outbox, Promises promises, KeyWaits keyWaits, Callbacks callbacks, RemoteGame game) {
        this.game = game;
        this.roster = roster;
        this.outbox = outbox;
        this.promises = promises;
        this.keyWaits = keyWaits;
        this.callbacks = callbacks;
    }

    public Promise<ReservedKey> reserve(String key) {
        Reservation reservation = new Reservation(key, promises.open("the reservation of " + key));
        if (roster.withKey(key) != null || keyWaits.has(key) || byKey.putIfAbsent(key, reservation) != null) {
            refuse(reservation);
            return reservation.promise;
        }
        reservation.promise.whenSettled(() -> {
            if (!game.isRemote() || reservation.epoch == 0) callbacks.postAfter(Duration.ZERO, () -> end(reservation));
        });
        reservation.sequence = outbox.add(key, new ClaimKey(false, 0L, 0L));
        // A free key is reserved before the ack. The claim of any other waits, and evicts nobody.
        outbox.sendThen(() -> refuse(reservation));
        return reservation.promise;
    }

    public void reserved(Reserved reserved, long sequence) {
        Reservation reservation = byKey.get(reserved.getKey());
        if (reservation == null || reservation.sequence != sequence) return;
        reservation.epoch = reserved.getEpoch();
        reservation.promise.succeed(reservation);
    }

    /** A claim of the same key would take the reservation's place in the store. */
    void giveWay(String key) {
        Reservation reservation = byKey.isEmpty() ? null : byKey.get(key);
        if (reservation == null) return;
        refuse(reservation);
        end(reservation);
    }

    Reservation require(ReservedKey key) {
        Reservation reservation = byKey.get(key.key());
        if (reservation == null || !reservation.equals(key) || roster.withKey(key.key()) != null) {
            throw new IllegalArgumentException(
                    "the reservation of %s is used or over; spawn in the callback of reserve".formatted(key.key()));
        }
        return reservation;
    }

    void used(String key) {
        byKey.remove(key);
    }

    public void end(ReservedKey reservation) {
        if (byKey.remove(reservation.key(), reservation)) outbox.add(reservation.key(), new CancelClaimKey());
    }

    private static void refuse(Reservation reservation) {
        reservation.promise.fail(MeshException.Kind.TAKEN, "failed: it has a record, or is being created", null);
    }
}
