package dev.meshkeep.lab.drill.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compares a world at rest with the ledger. It uses no clock: from each stored stamp it walks back through the changes
 * that led there, and a change that no walk meets is lost. So a loss shows even after later changes have covered it, and
 * so do two workers that both had saves of one entity accepted.
 */
public final class Checker {
    private static final int EXAMPLES = 10;

    private enum Fault {
        LOST,
        DOUBLED,
        MISSING,
        MISMATCHED
    }

    private final List<Fault> faults = new ArrayList<>();
    private final List<String> examples = new ArrayList<>();

    private Checker() {}

    /**
     * Finds every fault.
     *
     * @param items the world began with the items from 0 to below this
     * @param alive what the surviving workers hold
     */
    public static Findings check(int items, List<Change> changes, List<Copy> stored, List<Copy> alive) {
        Checker checker = new Checker();
        List<Change> lost = checker.checkHistories(changes, stored);
        checker.checkItems(items, stored);
        checker.checkAlive(stored, alive);
        return new Findings(
                Collections.frequency(checker.faults, Fault.LOST),
                Collections.frequency(checker.faults, Fault.DOUBLED),
                Collections.frequency(checker.faults, Fault.MISSING),
                Collections.frequency(checker.faults, Fault.MISMATCHED),
                checker.examples,
                lost);
    }

    private List<Change> checkHistories(List<Change> changes, List<Copy> stored) {
        Map<Long, Change> unmet = new HashMap<>();
        changes.forEach(change -> unmet.put(change.stamp(), change));
        for (Copy record : stored) {
            for (long stamp = record.stamp(); stamp != 0; ) {
                Change change = unmet.remove(stamp);
                if (change == null) found(Fault.MISMATCHED, record.key() + " has a state that no worker gave it");
                stamp = change == null ? 0 : change.previous();
            }
        }
        for (Change change : unmet.values()) {
            if (change.isAcknowledged())
                found(Fault.LOST, "change %d was acknowledged and is lost".formatted(change.stamp()));
        }
        return List.copyOf(unmet.values());
    }

    private void checkItems(int items, List<Copy> stored) {
        Set<Long> seen = new HashSet<>();
        for (Copy record : stored) {
            if (record.item() < 0 || record.item() >= items) {
                found(Fault.MISMATCHED, "%s has item %d, which was never made".formatted(record.key(), record.item()));
            } else if (!seen.add(record.item())) {
                found(Fault.DOUBLED, "item %d is stored twice, once in %s".formatted(record.item(), record.key()));
            }
        }
        for (long item = 0; item < items; item++) {
            if (!seen.contains(item)) found(Fault.MISSING, "item %d is not in the store".formatted(item));
        }
    }

    private void checkAlive(List<Copy> stored, List<Copy> alive) {
        Map<String, Copy> unmatched = new HashMap<>();
        for (Copy copy : alive) {
            if (unmatched.put(copy.key(), copy) != null) found(Fault.DOUBLED, copy.key() + " is alive twice");
        }
        for (Copy record : stored) {
            Copy copy = unmatched.remove(record.key());
            if (copy == null) {
                found(Fault.MISSING, record.key() + " is stored, and alive on no worker");
            } else if (!copy.equals(record)) {
                found(Fault.MISMATCHED, "a worker has %s, and the store %s".formatted(copy, record));
            }
        }
        unmatched.keySet().forEach(key -> found(Fault.MISMATCHED, key + " is alive, and not stored"));
    }

    private void found(Fault fault, String example) {
        faults.add(fault);
        if (examples.size() < EXAMPLES) examples.add(example);
    }
}
