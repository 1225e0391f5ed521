package dev.meshkeep.lab.bench.messages;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** An entity of {@code bench messages}: a balance, and 300 random bytes. */
final class Account {
    static final int COUNT = 20_000;
    static final int BYTES = 300;

    /** @param sinceNanos the time from which its latency counts; the workers share this process's clock */
    record Credit(long amount, long sinceNanos) {}

    static final MessageType<Credit> CREDIT = MessageType.of("credit", Credit.class);

    long balance;
    long visits;
    byte[] data = new byte[BYTES];

    static Account open() {
        Account account = new Account();
        ThreadLocalRandom.current().nextBytes(account.data);
        return account;
    }

    static String key(int number) {
        return "account:" + number;
    }

    /** @param onStored gets each credit whose handling is stored */
    static EntityType<Account> type(EntityType.Builder<Account> type, Consumer<Credit> onStored) {
        return type.field("balance", Codecs.LONG, account -> account.balance, (account, now) -> account.balance = now)
                .field("visits", Codecs.LONG, account -> account.visits, (account, now) -> account.visits = now)
                .field("data", Codecs.BYTES, account -> account.data, (account, now) -> account.data = now)
                .on(CREDIT, (account, credit, tx) -> {
                    account.balance += credit.amount();
                    tx.afterSave(() -> onStored.accept(credit));
                })
                .build();
    }
}
