package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Contested;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.type.TypeDefinition;
import java.util.Objects;
import java.util.function.Supplier;

/** A game's claims by key, and the store's answers to them other than the record itself. */
public final class KeyClaims {
    private final Roster roster;
    private final Outbox outbox;
    private final Promises promises;
    private final Placement placement;
    private final KeyWaits keyWaits;
    private final Revivals revivals;
    private final Arrivals arrivals;
    private final Evictions evictions;
    private final Reservations reservations;

    public KeyClaims(
            Roster roster,
            Outbox outbox,
            Promises promises,
            Placement placement,
            KeyWaits keyWaits,
            Revivals revivals,
            Arrivals arrivals,
            Evictions evictions,
            Reservations reservations) {
        this.reservations = reservations;
        this.roster = roster;
        this.outbox = outbox;
        this.promises = promises;
        this.placement = placement;
        this.keyWaits = keyWaits;
        this.revivals = revivals;
        this.arrivals = arrivals;
        this.evictions = evictions;
    }

    @SuppressWarnings("ReferenceEquality") // Entities are told apart by identity.
    public Promise<Object> claim(String key, KeyRequest request) {
        // A place that will never do is refused now, and not when the record comes.
        placement.resolve(
                request.placeIfNew(),
                key,
                request.definition(),
                request.ontoSpawned() == null && (request.ifNew() != null || request.place() != null));
        HeldEntity here = roster.withKey(key);
        KeyRequest first = Objects.requireNonNullElse(keyWaits.requestFor(key), request);
        TypeDefinition other = here != null ? here.definition : first.definition();
        if (!other.name().equals(request.definition().name())) {
            throw new IllegalArgumentException("%s is a %s, not a %s"
                    .formatted(key, other.name(), request.definition().name()));
        }
        if (request.onto() != null && request.onto() != (here != null ? here.object : first.onto())) {
            throw new IllegalArgumentException(key + " is here already, or on its way, as another object");
        }
        if (here != null && request.place() != null) placement.move(here, request.place());
        Promise<Object> promise = promises.open("the claim of " + key);
        if (here == null) {
            reservations.giveWay(key);
            keyWaits.join(key, request, promise);
        } else {
            evictions.claimedAgain(here);
            promise.succeed(here.object);
        }
        return promise;
    }

    /** Another worker holds the key. It is left to that one unless this build could use the record. */
    public void contested(Contested contested) {
        Grant held = contested.getHeld();
        KeyRequest request = keyWaits.requestFor(held.getKey());
        if (request == null) return;
        try {
            revivals.checkUsable(held, request);
            outbox.add(held.getKey(), new ClaimKey(request.ifNew() == null, held.getEpoch(), contested.getChallenge()));
        } catch (IllegalArgumentException e) {
            keyWaits.unreadable(held.getKey(), e);
        }
    }

    public void reserved(Reserved reserved, long sequence) {
        String key = reserved.getKey();
        KeyRequest request = keyWaits.requestFor(key);
        // The answer to a claim that was cancelled since: the cancellation has returned this reservation.
        if (request == null || !keyWaits.wasAskedBy(key, sequence)) return;
        Supplier<?> ifNew = request.ifNew();
        if (ifNew == null) {
            keyWaits.fail(key, MeshException.Kind.NO_RECORD, "found no record", null);
            return;
        }
        try {
            arrivals.created(revivals.create(key, reserved.getEpoch(), request, ifNew.get()), request);
        } catch (Throwable e) {
            String why = "could not create it: " + (e instanceof IllegalArgumentException ? e.getMessage() : e);
            keyWaits.fail(key, MeshException.Kind.FAILED, why, e);
        }
    }
}
