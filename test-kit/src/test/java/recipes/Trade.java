package recipes;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.util.List;

class Trade {
    /** The buyer has agreed to the price, as in a trade window. */
    record Sale(String item, long price) {}

    static final MessageType<Sale> SALE = MessageType.of("sale", Sale.class);
    static final MessageType<Long> GOLD = MessageType.of("gold", Long.class);

    static void addTo(EntityType.Builder<Player> type) {
        type.on(SALE, Trade::buy)
                .onReturned(SALE, (seller, sale, why) -> seller.bag.add(sale.item()))
                .on(GOLD, (player, amount, tx) -> player.gold += amount);
    }

    static Pending<Saved> sell(Worker mesh, Player seller, String buyer, String item, long price) {
        return mesh.together("sale", List.of(seller), tx -> tx.send(buyer, SALE, new Sale(seller.take(item), price)));
    }

    private static void buy(Player buyer, Sale sale, Handling tx) {
        if (buyer.gold < sale.price()) {
            tx.refuse("the buyer has too little gold");
            return;
        }
        buyer.bag.add(sale.item());
        tx.send(tx.sender().orElseThrow(), GOLD, buyer.pay(sale.price()));
    }
}
