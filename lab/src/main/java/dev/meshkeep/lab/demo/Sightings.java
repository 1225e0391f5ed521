package dev.meshkeep.lab.demo;

import java.util.ArrayList;
import java.util.List;

/** What one {@link GameServer} has reported. Safe on any thread. */
final class Sightings {
    static final String ARRIVED = "arrived";
    static final String SEEN = "seen";
    static final String FRAME = "frame";
    static final String COUNT = "count";

    private final List<Sighting> arrivals = new ArrayList<>();
    private List<Sighting> frame = new ArrayList<>();
    private List<Sighting> lastFrame = List.of();
    private boolean recording;
    private int count;

    synchronized void read(String line) {
        String[] words = line.split(" ", -1);
        switch (words[0]) {
            case ARRIVED -> {
                if (recording) arrivals.add(Sighting.fromWords(words));
            }
            case SEEN -> frame.add(Sighting.fromWords(words));
            case FRAME -> {
                lastFrame = frame;
                frame = new ArrayList<>();
            }
            case COUNT -> count = Integer.parseInt(words[1]);
            default -> {}
        }
    }

    synchronized int count() {
        return count;
    }

    synchronized List<Sighting> lastFrame() {
        return lastFrame;
    }

    synchronized void recordArrivals(boolean on) {
        recording = on;
    }

    synchronized List<Sighting> arrivals() {
        return List.copyOf(arrivals);
    }
}
