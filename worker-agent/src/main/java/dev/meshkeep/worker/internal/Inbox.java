package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.ClaimAgain;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Reserved;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Hands an incarnation's replies to the parts that wait for them, strictly in order. */
final class Inbox {
    private final Life life;
    private final Map<Long, Consumer<Object>> expected = new HashMap<>();
    private final Queue<Runnable> steps = new ArrayDeque<>();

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
        return step != null;
    }

    void handle(Reply reply) {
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
        } else if (body instanceof ClaimAgain again) {
            life.restores.claimAgain(reply.getPartition(), again.getPlaces());
        } else if (body instanceof ReleaseWanted wanted) {
            if (!life.parcels.remember(wanted)) life.removals.releaseOnRequest(wanted);
        } else {
            Consumer<Object> onAnswer = expected.remove(reply.getSequence());
            if (onAnswer != null) onAnswer.accept(body);
        }
    }
}
