package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.ExpiryRow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Expires tombstones after one to three lifetimes in log time, without letting an epoch fall. Deletes pay for the work, so it
 * needs no timer and keeps pace with them.
 */
final class Tombstones {
    private static final String ROW = "expiry";
    private static final long HOUR_MS = 3_600_000;

    /** A longer gap between two deletes may be a leap of the broker's clock, and counts only for this much. */
    private static final long LONGEST_GAP_MS = HOUR_MS;

    private static final long STEP_EVERY_MS = 100;
    private static final int WORK_PER_STEP = 2_000;

    private final Ledger ledger;

    private final Settings settings;

    Tombstones(Ledger ledger, Settings settings) {
        this.settings = settings;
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
        state.setEpochFloor(Math.max(state.getEpochFloor(), tombstone.epoch()));
        ledger.putRow(ROW, new ControlRow(state));
    }

    void expireSome(long nowMs) {
        ExpiryRow state = state(nowMs);
        if (Math.abs(nowMs - state.getSweptAt()) < STEP_EVERY_MS) return;
        advance(state, nowMs);
        for (int work = WORK_PER_STEP; work > 0 && state.getHour() < state.getDueHour(); work--) {
            List<String> keys = ledger.keysIn(placeAt(state.getHour() * HOUR_MS), state.getAfter(), work);
            for (String key : keys) {
                state.setEpochFloor(Math.max(
                        state.getEpochFloor(),
                        Objects.requireNonNull(ledger.header(key)).epoch()));
                ledger.remove(key);
                state.setAfter(key);
            }
            if (keys.size() < work) goTo(state, state.getHour() + 1);
            work -= keys.size();
        }
        ledger.putRow(ROW, new ControlRow(state));
    }

    private void advance(ExpiryRow state, long nowMs) {
        long nowHour = nowMs / HOUR_MS;
        state.setWaitedMs(state.getWaitedMs() + Math.max(0, Math.min(LONGEST_GAP_MS, nowMs - state.getSweptAt())));
        state.setSweptAt(nowMs);
        // Two of the gaps may not really have passed.
        if (state.getWaitedMs() >= settings.tombstoneLifetimeMs() + 2 * LONGEST_GAP_MS) {
            state.setDueHour(state.getNextDueHour());
            state.setNextDueHour(nowHour);
            state.setWaitedMs(0);
        }
        // After a step back, new tombstones are filed under hours that were due, or done.
        state.setDueHour(Math.min(state.getDueHour(), nowHour));
        state.setNextDueHour(Math.min(state.getNextDueHour(), nowHour));
        if (nowHour < state.getHour()) goTo(state, nowHour);
    }

    private static void goTo(ExpiryRow state, long hour) {
        state.setHour(hour);
        state.setAfter("");
    }

    /** A copy, which the caller may change. */
    private ExpiryRow state(long nowMs) {
        ControlRow row = ledger.row(ROW);
        if (row == null) return new ExpiryRow(0L, nowMs / HOUR_MS, "", 0L, 0L, nowMs / HOUR_MS, 0L);
        ExpiryRow was = (ExpiryRow) row.getBody();
        return new ExpiryRow(
                was.getEpochFloor(),
                was.getHour(),
                was.getAfter(),
                was.getSweptAt(),
                was.getDueHour(),
                was.getNextDueHour(),
                was.getWaitedMs());
    }
}
