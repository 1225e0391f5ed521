package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.RuleSettings;
import java.time.Duration;

/** The settings that are in force at this place in the log. An instance's own would let two instances disagree. */
public final class Settings {
    /** Rises whenever the same log would get other verdicts. The rule then keeps the old ones until the log has the new. */
    private static final int RULE_VERSION = 1;

    private static final long TOMBSTONE_LIFETIME_MS = Duration.ofDays(1).toMillis();
    private static final String ROW = "settings";

    private final Ledger ledger;
    private RuleSettings current;

    Settings(Ledger ledger) {
        this.ledger = ledger;
        ControlRow row = ledger.row(ROW);
        current = row == null ? of(Integer.MAX_VALUE) : known((RuleSettings) row.getBody());
    }

    /** What an instance of this release writes to each partition as it starts. */
    public static RuleSettings of(int maxStateBytes) {
        return new RuleSettings(RULE_VERSION, maxStateBytes, TOMBSTONE_LIFETIME_MS);
    }

    void change(RuleSettings next) {
        current = known(next);
        ledger.putRow(ROW, new ControlRow(current));
    }

    int maxStateBytes() {
        return current.getMaxStateBytes();
    }

    long tombstoneLifetimeMs() {
        return current.getTombstoneLifetimeMs();
    }

    private static RuleSettings known(RuleSettings settings) {
        if (settings.getRuleVersion() > RULE_VERSION)
            throw new LaterReleaseException("version %d of the rule".formatted(settings.getRuleVersion()));
        return settings;
    }
}
