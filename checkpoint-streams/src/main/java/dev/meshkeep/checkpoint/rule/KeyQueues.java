package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.KeyRow;
import dev.meshkeep.schemas.event.Waiter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For each key that is being claimed: its reservation, and who waits, in order. Empty rows are not stored. */
final class KeyQueues {
    private static final String PREFIX = "key/";

    private final Ledger ledger;

    KeyQueues(Ledger ledger) {
        this.ledger = ledger;
    }

    @Nullable
    KeyRow find(String key) {
        ControlRow row = ledger.row(PREFIX + key);
        return row == null ? null : (KeyRow) row.getBody();
    }

    List<String> keys() {
        return ledger.rowNames(PREFIX).stream()
                .map(name -> name.substring(PREFIX.length()))
                .toList();
    }

    boolean isReserved(String key) {
        KeyRow row = find(key);
        return row != null && row.getReservedFor() != 0;
    }

    boolean hasEdit(String key) {
        return copy(key).getWaiters().stream().anyMatch(waiter -> waiter.getEdit() != null);
    }

    List<Waiter> waiters(String key) {
        return copy(key).getWaiters();
    }

    boolean isWaiting(String key, long sender) {
        return waiters(key).stream().anyMatch(waiter -> waiter.getSender() == sender);
    }

    void add(String key, Waiter waiter) {
        KeyRow row = copy(key);
        row.getWaiters().add(waiter);
        save(key, row);
    }

    @Nullable
    Waiter takeFirst(String key) {
        KeyRow row = copy(key);
        if (row.getWaiters().isEmpty()) return null;
        Waiter first = row.getWaiters().remove(0);
        save(key, row);
        return first;
    }

    void reserve(String key, long sender, long epoch) {
        save(key, new KeyRow(sender, epoch, copy(key).getWaiters()));
    }

    /** Drops a sender's wait and reservation, and says whether others still wait. */
    boolean withdraw(String key, long sender) {
        if (find(key) == null) return false;
        KeyRow row = copy(key);
        boolean waited = row.getWaiters().removeIf(waiter -> waiter.getSender() == sender);
        if (row.getReservedFor() == sender) {
            save(key, new KeyRow(0L, 0L, row.getWaiters()));
        } else if (waited) {
            save(key, row);
        }
        return !row.getWaiters().isEmpty();
    }

    private KeyRow copy(String key) {
        KeyRow row = find(key);
        return row == null
                ? new KeyRow(0L, 0L, new ArrayList<>())
                : new KeyRow(row.getReservedFor(), row.getReservedEpoch(), new ArrayList<>(row.getWaiters()));
    }

    private void save(String key, KeyRow row) {
        if (row.getReservedFor() == 0 && row.getWaiters().isEmpty()) {
            ledger.removeRow(PREFIX + key);
        } else {
            ledger.putRow(PREFIX + key, new ControlRow(row));
        }
    }
}
