package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.ownership.KeyRequest;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Leads a game's call to the current incarnation, if the call may be made now and from this thread. */
record Access(AgentContext context, Membership membership) {
    private static final Roster EMPTY = new Roster();

    /** For a call that only looks. Null while the worker is no member. */
    @Nullable
    Incarnation ifMember() {
        context.guard().checkThread();
        return membership.current();
    }

    Roster roster() {
        Incarnation current = ifMember();
        return current == null ? EMPTY : current.roster;
    }

    Incarnation member() {
        context.guard().check();
        Incarnation current = membership.current();
        if (current == null) {
            String state = membership.isStopped() ? " has left the mesh" : " is joining the mesh";
            throw new MeshException(Kind.NOT_JOINED, context.settings().id() + state);
        }
        return current;
    }

    Incarnation writer() {
        Incarnation current = member();
        current.backlog.requireRoom();
        return current;
    }

    /** How an entity left, if the game could not have known so when it set up the code that runs now. */
    @Nullable
    Departure lostInRace(Object entity) {
        boolean couldKnow = !context.guard().isPolling() && !context.announcer().isLeaving(entity);
        return couldKnow || roster().of(entity) != null
                ? null
                : context.announcer().lossOf(entity);
    }

    /** The failure of a write that needs an entity which was lost in a race, if it does. */
    Optional<Pending<Saved>> refusal(String what, Collection<?> entities) {
        context.guard().check();
        for (Object entity : entities) {
            Departure loss = lostInRace(entity);
            if (loss != null) {
                String why = "changed nothing, because %s has left this worker (%s)".formatted(loss.key(), loss.kind());
                return Optional.of(Promise.failed(context.callbacks(), what, Kind.NOT_HELD, why));
            }
        }
        return Optional.empty();
    }

    Pending<Saved> write(String what, Object entity, BiConsumer<Incarnation, HeldEntity> operation) {
        Optional<Pending<Saved>> refusal = refusal("the " + what, List.of(entity));
        if (refusal.isPresent()) return refusal.get();
        Incarnation current = writer();
        HeldEntity held = current.roster.require(entity);
        operation.accept(current, held);
        return current.promises.confirm("the " + what + " of " + held.key);
    }

    @SuppressWarnings("unchecked") // The request's layout is that of an EntityType<T>.
    <T> Promise<T> claim(String key, KeyRequest request) {
        Limits.checkKey("key", key);
        context.settings().registry().require(request.definition());
        Object onto = request.onto();
        if (onto != null) request.definition().fieldCheck().accept(onto);
        return (Promise<T>) ask(current -> current.keyClaims.claim(key, request));
    }

    /** A request that is not about something held. A login may come at any time, so trouble is its result. */
    <T> Promise<T> ask(Function<Incarnation, Promise<T>> request) {
        try {
            Incarnation current = writer();
            Promise<T> promise = request.apply(current);
            current.outbox.send();
            return promise;
        } catch (MeshException e) {
            return Promise.failed(context.callbacks(), "the request", e.kind(), "was not sent: " + e.getMessage());
        }
    }
}
