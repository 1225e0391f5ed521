package dev.meshkeep.simulation;

/** A rare branch. A simulation counts these, to show that it reaches them. */
public enum HardCase {
    LATE_WRITE_REFUSED,
    TRANSACTION_REPEATED,
    HANDOVER,
    GROUP_HANDOVER,
    HANDOVER_TO_THE_DEAD,
    RELEASE_ON_REQUEST,
    CLAIM_AGAIN,
    CLAIM_IN_PAGES,
    CARRIER_DESTROYED,
    KEY_USED_AGAIN,
    CARGO_RESTORED,
    CHUNK_RETIRED,
    DECLARED_DEAD_ALIVE,
    BACKLOG_FULL,
    TRADE_ACKNOWLEDGED
}
