package recipes;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import java.util.ArrayList;
import java.util.List;

class Player {
    @Persist
    long gold = 100;

    @Persist
    List<String> bag = new ArrayList<>();

    /** A game's player type takes the handlers of the recipes that it uses. */
    static final EntityType<Player> TYPE = type();

    private static EntityType<Player> type() {
        EntityType.Builder<Player> type =
                EntityType.byKey("player", Player::new).annotatedFields();
        Mail.addTo(type);
        Trade.addTo(type);
        Shop.addTo(type);
        Auction.addTo(type);
        GuildBank.addTo(type);
        return type.build();
    }

    String take(String item) {
        if (!bag.remove(item)) throw new IllegalArgumentException("there is no " + item + " in the bag");
        return item;
    }

    long pay(long amount) {
        if (amount <= 0 || amount > gold) throw new IllegalArgumentException("cannot pay " + amount);
        gold -= amount;
        return amount;
    }
}
