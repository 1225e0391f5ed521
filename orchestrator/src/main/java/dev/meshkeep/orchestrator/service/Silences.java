package dev.meshkeep.orchestrator.service;

import dev.meshkeep.orchestrator.mesh.Orchestrator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * When workers fell silent, and were heard again. Silence is no decision, so the assignments topic lacks it; and when every
 * worker is gone, nobody is declared dead.
 */
final class Silences {
    private static final int KEPT = 100;
    private static final int NAMED = 3;
    /** Far from the offsets that are the ids of the topic's events. */
    private static final long FIRST_ID = 1L << 52;

    private final Deque<MeshEvent> events = new ArrayDeque<>();
    private Set<String> silent = Set.of();
    private long nextId = FIRST_ID;

    void look(Orchestrator orchestrator, long wallMs) {
        Set<String> before = silent;
        silent = new TreeSet<>(orchestrator.suspects());
        add(
                wallMs,
                "silence",
                silent.stream().filter(worker -> !before.contains(worker)).toList(),
                "fell silent");
        add(
                wallMs,
                "heard",
                before.stream()
                        .filter(worker -> !silent.contains(worker) && orchestrator.hasWorker(worker))
                        .toList(),
                "can be heard again");
    }

    Stream<MeshEvent> newestFirst() {
        return events.stream();
    }

    private void add(long wallMs, String kind, List<String> workers, String what) {
        if (workers.isEmpty()) return;
        String who = workers.stream().limit(NAMED).collect(Collectors.joining(", "))
                + (workers.size() > NAMED ? " and " + (workers.size() - NAMED) + " more" : "");
        events.push(new MeshEvent(nextId++, wallMs, kind, workers.size() == 1 ? who : "", who + " " + what, ""));
        if (events.size() > KEPT) events.removeLast();
    }
}
