package dev.meshkeep.lab.drill.messages;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Together;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** A player or a vault of the drill. It keeps its own evidence, so that only handlers whose save was stored count. */
final class Depot {
    /**
     * @param number counts those from one depot to another, from 1; 0 for an order or a timer
     * @param dueMs 0 unless it is a timer
     */
    record Shipment(List<Integer> items, long number, long dueMs) {}

    static final int PLAYERS = 20;
    static final int VAULTS = 40;
    static final MessageType<Shipment> SHIPMENT = MessageType.of("shipment", Shipment.class);

    @Persist("items")
    List<Integer> items = new ArrayList<>();

    /** The last number, for each other depot. */
    @Persist("sentTo")
    Map<String, Long> sentTo = new TreeMap<>();

    @Persist("takenFrom")
    Map<String, Long> takenFrom = new TreeMap<>();

    /** Of those with a number. */
    @Persist("sent")
    long sent;

    @Persist("taken")
    long taken;

    @Persist("returned")
    long returned;

    @Persist("repeated")
    long repeated;

    @Persist("outOfOrder")
    long outOfOrder;

    @Persist("timers")
    long timers;

    @Persist("early")
    long early;

    static String anyKey() {
        int number = ThreadLocalRandom.current().nextInt(PLAYERS + VAULTS);
        return number < PLAYERS ? "player:" + number : "vault:" + (number - PLAYERS);
    }

    static EntityType<Depot> type(EntityType.Builder<Depot> type, Runnable onStored) {
        return type.annotatedFields()
                .on(SHIPMENT, (depot, shipment, tx) -> {
                    depot.take(shipment, tx);
                    tx.afterSave(onStored);
                })
                .onReturned(SHIPMENT, (depot, shipment, why) -> {
                    depot.items.addAll(shipment.items());
                    if (shipment.number() != 0) depot.returned++;
                })
                .build();
    }

    void ship(String to, Together tx) {
        sent++;
        tx.send(to, SHIPMENT, new Shipment(anItem(), sentTo.merge(to, 1L, Long::sum), 0));
    }

    void shipAt(long dueMs, String to, Together tx) {
        tx.sendAt(Instant.ofEpochMilli(dueMs), to, SHIPMENT, new Shipment(anItem(), 0, dueMs));
    }

    private void take(Shipment shipment, Handling tx) {
        items.addAll(shipment.items());
        if (shipment.dueMs() != 0) timers++;
        if (shipment.dueMs() > System.currentTimeMillis()) early++;
        if (shipment.number() != 0) {
            String from = tx.sender().orElseThrow();
            long last = takenFrom.getOrDefault(from, 0L);
            taken++;
            if (shipment.number() == last) repeated++;
            if (shipment.number() < last) outOfOrder++;
            takenFrom.merge(from, shipment.number(), Math::max);
        }
        if (ThreadLocalRandom.current().nextInt(3) == 0) ship(anyKey(), tx);
    }

    private List<Integer> anItem() {
        return items.isEmpty() ? List.of() : List.of(items.remove(0));
    }
}
