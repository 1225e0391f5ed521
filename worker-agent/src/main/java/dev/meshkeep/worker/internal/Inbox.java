package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.ClaimAgain;
import dev.meshkeep.schemas.event.Contested;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.state.Stamp;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Hands an incarnation's replies to the parts that wait for them, strictly in order. */
final class Inbox {
    private final Life life;
    private final Map<Long, Consumer<Object>> expected = new HashMap<>();
    private final Queue<Runnable> steps = new ArrayDeque<>();

    /** Replies that are next in turn, behind one with a state whose schema the assignments have yet to bring. */
    private final Queue<Reply> heldBack = new ArrayDeque<>();

    private long received;
    private long handled;

    /** The assignments have been read as far as they went when so many replies had come. */
    private long caughtUpFor;

    private long catchingUpFor;

    Inbox(Life life) {
        this.life = life;
    }

    <T> void expect(long sequence, Class<T> type, Consumer<T> onAnswer) {
        expected.put(sequence, body -> onAnswer.accept(type.cast(body)));
    }

    /** Splits the work of a large reply into steps that the budget can cut between. They come before the next reply. */
    void later(Runnable step) {
        steps.add(step);
    }

    boolean runStep() {
        Runnable step = steps.poll();
        if (step != null) step.run();
        return step != null || resume();
    }

    void handle(Reply reply) {
        received++;
        heldBack.add(reply);
        if (heldBack.size() == 1) resume();
    }

    /** The link has read every assignment that was there when it was asked to. */
    void caughtUp() {
        caughtUpFor = catchingUpFor;
    }

    private boolean resume() {
        Reply next = heldBack.peek();
        if (next == null) return false;
        if (handled >= caughtUpFor && !statesIn(next.getBody()).allMatch(this::knowsSchemasOf)) {
            if (catchingUpFor == caughtUpFor) {
                catchingUpFor = received;
                life.link.catchUp();
            }
            return false;
        }
        handled++;
        dispatch(heldBack.remove());
        return true;
    }

    private boolean knowsSchemasOf(ByteBuffer state) {
        for (long schema : Stamp.schemasOf(state)) {
            if (life.directory.catalog.find(schema) == null) return false;
        }
        return true;
    }

    private static Stream<ByteBuffer> statesIn(Object body) {
        if (body instanceof Page page)
            return page.getGrants().stream().map(grant -> grant.getEntity().getState());
        if (body instanceof Grant grant) return Stream.of(grant.getEntity().getState());
        if (body instanceof Contested contested) return statesIn(contested.getHeld());
        if (body instanceof Delivery delivery)
            return Stream.concat(
                    statesIn(delivery.getGrant()),
                    Stream.of(delivery.getParcel().getTravelling()));
        if (body instanceof Peeked peeked && peeked.getFound() != null)
            return Stream.of(peeked.getFound().getEntity().getState());
        return Stream.empty();
    }

    private void dispatch(Reply reply) {
        Object body = reply.getBody();
        if (body instanceof Ack) {
            life.outbox.acknowledge(reply.getPartition(), reply.getSequence());
        } else if (body instanceof Delivery delivery) {
            life.parcels.add(delivery);
        } else if (body instanceof Grant grant) {
            life.arrivals.granted(grant);
            life.seeds.found(grant.getKey());
        } else if (body instanceof Reserved reserved) {
            life.keyClaims.reserved(reserved, reply.getSequence());
            life.seeds.reserved(reserved);
        } else if (body instanceof Contested contested) {
            life.keyClaims.contested(contested);
        } else if (body instanceof ClaimAgain again) {
            life.restores.claimAgain(reply.getPartition(), again.getPlaces());
        } else if (body instanceof ReleaseWanted wanted) {
            if (!life.parcels.remember(wanted)) life.removals.releaseOnRequest(wanted);
        } else if (body instanceof PatchWanted wanted) {
            life.operatorEdits.apply(wanted);
        } else {
            Consumer<Object> onAnswer = expected.remove(reply.getSequence());
            if (onAnswer != null) onAnswer.accept(body);
        }
    }
}
