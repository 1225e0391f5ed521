package dev.meshkeep.lab.bench.trades;

import java.util.SplittableRandom;

/** Who pays whom. The payer is any account, and the payee another one among the first {@link #payees}. */
enum Round {
    UNIFORM(Bank.ACCOUNTS),
    /** As with a market's few busy sellers. */
    HOT(10);

    final int payees;

    Round(int payees) {
        this.payees = payees;
    }

    int payee(SplittableRandom random) {
        return random.nextInt(payees);
    }

    static int payer(int payee, SplittableRandom random) {
        return (payee + random.nextInt(1, Bank.ACCOUNTS)) % Bank.ACCOUNTS;
    }
}
