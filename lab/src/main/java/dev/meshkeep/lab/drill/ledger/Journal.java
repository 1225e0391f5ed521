package dev.meshkeep.lab.drill.ledger;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/**
 * A worker's side of the {@link Ledger}: one line for each fact, with the wall clock's time, which the processes of one
 * machine share. The worker flushes it before a change can leave the process, so no kill hides a change that was stored.
 */
public final class Journal {
    /** The first word of a line. */
    enum Fact {
        ARRIVED,
        LEFT,
        CHANGED,
        ACKNOWLEDGED,
        TRADED,
        HANDED_OVER,
        JOINED,
        DECLARED_DEAD,
        HOLDS,
        COUNTED
    }

    private final PrintWriter out;

    public Journal(Writer out) {
        this.out = new PrintWriter(out);
    }

    public void arrived(String key) {
        line(Fact.ARRIVED, key);
    }

    public void left(String key) {
        line(Fact.LEFT, key);
    }

    /** An entity that was at one stamp is now at another, which no other change has. */
    public void changed(long from, long to) {
        line(Fact.CHANGED, from + " " + to);
    }

    public void acknowledged(long stamp) {
        line(Fact.ACKNOWLEDGED, Long.toString(stamp));
    }

    public void traded() {
        line(Fact.TRADED, "");
    }

    public void handedOver() {
        line(Fact.HANDED_OVER, "");
    }

    public void joined() {
        line(Fact.JOINED, "");
    }

    public void declaredDead() {
        line(Fact.DECLARED_DEAD, "");
    }

    /** Answers a census with all that this worker holds. */
    public void census(List<Copy> held) {
        held.forEach(copy -> line(Fact.HOLDS, copy.key() + " " + copy.stamp() + " " + copy.item()));
        line(Fact.COUNTED, "");
    }

    public void flush() {
        out.flush();
    }

    private void line(Fact fact, String rest) {
        out.write(fact.name() + " " + System.currentTimeMillis() + " " + rest + "\n");
    }
}
