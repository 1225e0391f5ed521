package dev.meshkeep.lab.drill.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What one process has written in its {@link Journal}. Safe on any thread. */
public final class Account {
    private final Map<Long, Change> changes = new HashMap<>();
    private final Set<String> held = new HashSet<>();
    private final Map<String, Long> watchedArrivalsMs = new HashMap<>();
    private Set<String> watched = Set.of();
    private List<Copy> census = new ArrayList<>();
    private boolean counted;
    private long arrivals;
    private int deaths;
    private long trades;
    private long handovers;
    private long newestAcknowledgedMadeMs;
    private boolean member;

    Account() {}

    /** Takes in a line. One that is not the journal's, such as a warning of the JVM, is passed over. */
    public synchronized void read(String line) {
        if (line.startsWith("[")) return;
        String[] words = line.split(" ", -1);
        long atMs = Long.parseLong(words[1]);
        switch (Journal.Fact.valueOf(words[0])) {
            case ARRIVED -> {
                arrivals++;
                held.add(words[2]);
                if (watched.contains(words[2])) watchedArrivalsMs.putIfAbsent(words[2], atMs);
            }
            case LEFT -> held.remove(words[2]);
            case CHANGED -> {
                long stamp = Long.parseLong(words[3]);
                changes.put(stamp, new Change(this, Long.parseLong(words[2]), stamp, atMs, 0));
            }
            case ACKNOWLEDGED -> {
                Change made = Objects.requireNonNull(changes.get(Long.parseLong(words[2])));
                changes.put(made.stamp(), new Change(this, made.previous(), made.stamp(), made.madeMs(), atMs));
                newestAcknowledgedMadeMs = Math.max(newestAcknowledgedMadeMs, made.madeMs());
            }
            case TRADED -> trades++;
            case HANDED_OVER -> handovers++;
            case JOINED -> member = true;
            case DECLARED_DEAD -> {
                member = false;
                deaths++;
            }
            case HOLDS -> census.add(new Copy(words[2], Long.parseLong(words[3]), Long.parseLong(words[4])));
            case COUNTED -> counted = true;
        }
    }

    public synchronized int heldCount() {
        return held.size();
    }

    public synchronized Set<String> held() {
        return Set.copyOf(held);
    }

    public synchronized long arrivals() {
        return arrivals;
    }

    /** Those that it saw acknowledged. */
    public synchronized long trades() {
        return trades;
    }

    /** Those that it received. */
    public synchronized long handovers() {
        return handovers;
    }

    /** When the newest change that it saw acknowledged was made. */
    public synchronized long newestAcknowledgedMadeMs() {
        return newestAcknowledgedMadeMs;
    }

    public synchronized boolean isMember() {
        return member;
    }

    /** How often it learned that it had been declared dead. */
    public synchronized int deaths() {
        return deaths;
    }

    /** Notes when each of these keys next arrives. */
    public synchronized void watch(Set<String> keys) {
        watched = keys;
        watchedArrivalsMs.clear();
    }

    public synchronized int watchedArrivalCount() {
        return watchedArrivalsMs.size();
    }

    public synchronized Map<String, Long> watchedArrivalsMs() {
        return Map.copyOf(watchedArrivalsMs);
    }

    public synchronized void beginCensus() {
        census = new ArrayList<>();
        counted = false;
    }

    public synchronized boolean isCounted() {
        return counted;
    }

    public synchronized List<Copy> census() {
        return List.copyOf(census);
    }

    public synchronized List<Change> changes() {
        return List.copyOf(changes.values());
    }
}
