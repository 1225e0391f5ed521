package dev.meshkeep.lab.drill.ledger;

/**
 * One change of one entity. Each names the one before it, so a stored stamp stands for the entity's whole history.
 *
 * @param acknowledgedMs when its worker learned that it was saved; 0 if it never did
 */
public record Change(Account by, long previous, long stamp, long madeMs, long acknowledgedMs) {
    public boolean isAcknowledged() {
        return acknowledgedMs != 0;
    }

    public long waitedMs() {
        return acknowledgedMs - madeMs;
    }
}
