package dev.meshkeep.ops.demo.game;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Someone with a purse and a stock: a trader, or a player. */
public class Merchant extends Thing {
    private static final long STARTING_GOLD = 500;

    /** It carries the price. */
    private static final MessageType<Goods> ORDER = MessageType.of("order", Goods.class);

    private static final MessageType<Goods> DELIVERY = MessageType.of("delivery", Goods.class);

    static final EntityType<Merchant> TRADER = saved(EntityType.inWorld("trader", Merchant::new))
            .displayName(trader -> trader.name)
            .bot()
            .on(ORDER, Merchant::fill)
            .onReturned(ORDER, (buyer, goods, why) -> buyer.gold += goods.price())
            .on(DELIVERY, (buyer, goods, tx) -> {
                buyer.stock.merge(goods, 1, Integer::sum);
                buyer.confirm(++buyer.deals, tx);
            })
            .build();

    @Persist("name")
    String name = "";

    @Persist("gold")
    long gold = STARTING_GOLD;

    @Persist("stock")
    Map<Goods, Integer> stock = new EnumMap<>(Map.of(Goods.FISH, 20, Goods.TIMBER, 20, Goods.SPICE, 20));

    @Persist("deals")
    long deals;

    private long confirmedDeals;

    Merchant() {}

    /** How many of its deals are known to be saved: what a client would have been shown. */
    public long confirmedDeals() {
        return confirmedDeals;
    }

    public long deals() {
        return deals;
    }

    /** Both sides of the sale are saved, or neither is, whatever crashes. */
    void sell(Worker mesh, Goods goods, Merchant buyer, String tradeId) {
        if (buyer == this || stock.getOrDefault(goods, 0) == 0 || buyer.gold < goods.price()) return;
        Pending<Saved> sale = mesh.together(tradeId, List.of(this, buyer), together -> {
            exchange(goods, -1);
            buyer.exchange(goods, 1);
        });
        for (Merchant party : List.of(this, buyer)) {
            long deal = party.deals;
            sale.then(saved -> party.confirmedDeals = Math.max(party.confirmedDeals, deal));
        }
    }

    /** Buys from a trader on any worker, and moves nobody. The gold is always with one of them, or in the order. */
    void order(Worker mesh, Goods goods, String seller) {
        if (gold < goods.price()) return;
        mesh.together("order", List.of(this), together -> {
            gold -= goods.price();
            together.send(seller, ORDER, goods);
        });
    }

    private void fill(Goods goods, Handling tx) {
        if (stock.getOrDefault(goods, 0) == 0) tx.refuse("sold out");
        exchange(goods, -1);
        tx.send(tx.sender().orElseThrow(), DELIVERY, goods);
        confirm(deals, tx);
    }

    private void confirm(long deal, Handling tx) {
        tx.afterSave(() -> confirmedDeals = Math.max(confirmedDeals, deal));
    }

    private void exchange(Goods goods, int bought) {
        stock.merge(goods, bought, Integer::sum);
        gold -= (long) bought * goods.price();
        deals++;
    }
}
