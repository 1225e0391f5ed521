package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.ExpiryRow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Expires tombstones after a day of log time, without letting an epoch fall. Deletes pay for the work, so it needs no
 * timer and keeps pace with them.
 */
final class Tombstones {
    private static final String ROW = "expiry";
    private static final long HOUR_MS = 3_600_000;
    private static final long KEPT_HOURS = 24;
    private static final long STEP_EVERY_MS = 100;
    private static final int WORK_PER_STEP = 2_000;

    private final Ledger ledger;

    Tombstones(Ledger ledger) {
        this.ledger = ledger;
    }

    static String placeAt(long deletedAtMs) {
        return "x" + deletedAtMs / HOUR_MS;
    }

    /** The epoch at which a key without a record starts: above any that it may have had. */
    long nextEpoch(@Nullable Header tombstone) {
        return 1 + Math.max(tombstone == null ? 0 : tombstone.epoch(), state(0).getEpochFloor());
    }

    void erase(String key, Header tombstone, long nowMs) {
        ExpiryRow state = state(nowMs);
        ledger.remove(key);
        save(Math.max(state.getEpochFloor(), tombstone.epoch()), state.getHour(), state.getAfter(), state.getSweptAt());
    }

    void expireSome(long nowMs) {
        ExpiryRow state = state(nowMs);
        if (nowMs - state.getSweptAt() < STEP_EVERY_MS) return;
        long floor = state.getEpochFloor();
        long hour = state.getHour();
        String after = state.getAfter();
        for (int work = WORK_PER_STEP; work > 0 && hour + KEPT_HOURS < nowMs / HOUR_MS; work--) {
            List<String> keys = ledger.keysIn(placeAt(hour * HOUR_MS), after, work);
            for (String key : keys) {
                floor = Math.max(
                        floor, Objects.requireNonNull(ledger.header(key)).epoch());
                ledger.remove(key);
                after = key;
            }
            if (keys.size() < work) {
                hour++;
                after = "";
            }
            work -= keys.size();
        }
        save(floor, hour, after, nowMs);
    }

    private ExpiryRow state(long nowMs) {
        ControlRow row = ledger.row(ROW);
        return row == null ? new ExpiryRow(0L, nowMs / HOUR_MS, "", 0L) : (ExpiryRow) row.getBody();
    }

    private void save(long floor, long hour, String after, long sweptAt) {
        ledger.putRow(ROW, new ControlRow(new ExpiryRow(floor, hour, after, sweptAt)));
    }
}
