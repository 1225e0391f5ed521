package recipes;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Question;

class GuildBank {
    record Balance() {}

    static final MessageType<Long> DEPOSIT = MessageType.of("deposit", Long.class);
    static final MessageType<Long> WITHDRAW = MessageType.of("withdraw", Long.class);
    static final Question<Balance, Long> BALANCE =
            MessageType.of("balance", Balance.class).answeredWith(Long.class);
    static final EntityType<GuildBank> TYPE = EntityType.onDemand("guild", GuildBank::new)
            .annotatedFields()
            .on(DEPOSIT, (bank, amount, tx) -> bank.gold += amount)
            .on(WITHDRAW, GuildBank::withdraw)
            .answer(BALANCE, (bank, question, tx) -> bank.gold)
            .onReturned(Trade.GOLD, (bank, amount, why) -> bank.gold += amount)
            .build();

    @Persist
    long gold;

    static void addTo(EntityType.Builder<Player> type) {
        type.onReturned(DEPOSIT, (player, amount, why) -> player.gold += amount)
                .onReturned(WITHDRAW, (player, amount, why) -> {});
    }

    private void withdraw(long amount, Handling tx) {
        if (amount <= 0 || amount > gold) tx.refuse("the bank has " + gold);
        gold -= amount;
        tx.send(tx.sender().orElseThrow(), Trade.GOLD, amount);
    }
}
