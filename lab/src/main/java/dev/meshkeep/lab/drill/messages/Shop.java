package dev.meshkeep.lab.drill.messages;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.type.BodyCodec;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A backend that makes every item, by an order that it sends until it has had two answers. */
final class Shop {
    private static final long PAUSE_NANOS = 10_000_000;

    private final Requester requester;
    private final AtomicInteger orders = new AtomicInteger();
    private final AtomicInteger attempts = new AtomicInteger();
    private volatile boolean closing;

    Shop(Requester requester) {
        this.requester = requester;
    }

    void run() {
        BodyCodec codec = Depot.SHIPMENT.definition().body();
        while (!closing) {
            int item = orders.get();
            ByteBuffer body = codec.encode(new Depot.Shipment(List.of(item), 0, 0), new StateBlob.Builder());
            String to = "vault:" + item % Depot.VAULTS;
            for (int answers = 0; answers < 2; LockSupport.parkNanos(PAUSE_NANOS)) {
                attempts.incrementAndGet();
                try {
                    Procedures.run(
                            Messages.submit("order-" + item, to, "shipment", body, 0, new byte[0], "shop"), requester);
                    answers++;
                } catch (UnavailableException mayHaveBeenStored) {
                    // The same order goes again.
                }
            }
            orders.incrementAndGet();
        }
    }

    /** It finishes the order that it has begun. */
    void close() {
        closing = true;
    }

    /** The items are the numbers below this. */
    int orders() {
        return orders.get();
    }

    int attempts() {
        return attempts.get();
    }
}
