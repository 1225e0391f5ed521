package recipes;

import dev.meshkeep.testkit.Backend;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import java.util.Collections;

class Shop {
    record Purchase(String item, int count) {}

    static final MessageType<Purchase> PURCHASE = MessageType.of("purchase", Purchase.class);

    static void addTo(EntityType.Builder<Player> type) {
        type.on(
                PURCHASE,
                (player, bought, tx) -> player.bag.addAll(Collections.nCopies(bought.count(), bought.item())));
    }

    /** The web shop calls it until it has had an answer. */
    static void deliver(Backend mesh, String orderId, String player, Purchase purchase) {
        mesh.send(player, PURCHASE, purchase, orderId);
    }
}
