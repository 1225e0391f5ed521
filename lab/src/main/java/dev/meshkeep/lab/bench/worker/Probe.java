package dev.meshkeep.lab.bench.worker;

/** What {@code bench latency} times. */
enum Probe {
    SAVE_NOW("saveNow"),
    HANDOVER("handover"),
    TOGETHER("together"),
    /** A login of a player that nobody holds. */
    CLAIM("claim"),
    /** A login of a player that the other worker holds. */
    TAKEOVER("takeover");

    /** How often each worker does each. */
    static final int PER_SECOND = 8;

    final String label;

    Probe(String label) {
        this.label = label;
    }
}
