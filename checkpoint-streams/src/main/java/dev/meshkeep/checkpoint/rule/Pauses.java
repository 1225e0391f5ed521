package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.PauseRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys that a rollback has stopped. Nobody is granted one, and no other tool writes it. */
final class Pauses {
    private static final String PREFIX = "pause/";

    private final Ledger ledger;

    Pauses(Ledger ledger) {
        this.ledger = ledger;
    }

    boolean has(String key) {
        return find(key) != null;
    }

    @Nullable
    PauseRow find(String key) {
        ControlRow row = ledger.row(PREFIX + key);
        return row == null ? null : (PauseRow) row.getBody();
    }

    void put(String key, PauseRow row) {
        ledger.putRow(PREFIX + key, new ControlRow(row));
    }

    void remove(String key) {
        ledger.removeRow(PREFIX + key);
    }

    List<String> keysAfter(String after) {
        return ledger.rowNames(PREFIX).stream()
                .map(name -> name.substring(PREFIX.length()))
                .filter(key -> Ledger.KEY_ORDER.compare(key, after) > 0)
                .toList();
    }
}
