package dev.meshkeep.lab.drill.ledger;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The journals of every process of a drill, the dead included. */
public final class Ledger {
    private final List<Account> accounts = new CopyOnWriteArrayList<>();

    public Account open() {
        Account account = new Account();
        accounts.add(account);
        return account;
    }

    public List<Account> accounts() {
        return List.copyOf(accounts);
    }

    public List<Change> changes() {
        return accounts.stream().flatMap(account -> account.changes().stream()).toList();
    }
}
