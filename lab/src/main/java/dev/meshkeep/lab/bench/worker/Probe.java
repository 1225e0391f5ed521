package dev.meshkeep.lab.bench.worker;

/** What {@code bench latency} times, and how often each worker does it. */
enum Probe {
    SAVE_NOW("saveNow", 20),
    HANDOVER("handover", 10),
    TOGETHER("together", 3),
    /** A login of a player that nobody holds. */
    CLAIM("claim", 3),
    /** A login of a player that the other worker holds. */
    TAKEOVER("takeover", 3);

    final String label;
    final int perSecond;

    Probe(String label, int perSecond) {
        this.label = label;
        this.perSecond = perSecond;
    }
}
