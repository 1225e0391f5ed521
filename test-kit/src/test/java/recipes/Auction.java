package recipes;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Persist;
import java.time.Instant;

class Auction {
    record Opening(String item, Instant endsAt) {}

    record Close() {}

    static final MessageType<Opening> OPEN = MessageType.of("open", Opening.class);
    static final MessageType<Long> BID = MessageType.of("bid", Long.class);
    static final MessageType<Close> CLOSE = MessageType.of("close", Close.class);
    static final EntityType<Auction> LOT = EntityType.onDemand("lot", Auction::new)
            .annotatedFields()
            .on(OPEN, Auction::open)
            .on(BID, Auction::bid)
            .on(CLOSE, Auction::close)
            .build();

    @Persist
    String item = "", seller = "", winner = "";

    @Persist
    long highest;

    static void addTo(EntityType.Builder<Player> type) {
        type.onReturned(OPEN, (player, opening, why) -> player.bag.add(opening.item()))
                .onReturned(BID, (player, gold, why) -> player.gold += gold);
    }

    private void open(Opening opening, Handling tx) {
        if (!item.isEmpty()) tx.refuse("the lot is taken");
        item = opening.item();
        seller = winner = tx.sender().orElseThrow();
        tx.sendAt(opening.endsAt(), tx.key(), CLOSE, new Close());
    }

    private void bid(long gold, Handling tx) {
        if (item.isEmpty() || gold <= highest) tx.refuse("the lot is closed, or has a higher bid");
        if (highest > 0) tx.send(winner, Trade.GOLD, highest);
        winner = tx.sender().orElseThrow();
        highest = gold;
    }

    private void close(Close close, Handling tx) {
        tx.send(winner, Mail.PARCEL, new Mail.Parcel(item, "from the auction"));
        tx.send(seller, Trade.GOLD, highest);
        tx.destroy(this);
    }
}
