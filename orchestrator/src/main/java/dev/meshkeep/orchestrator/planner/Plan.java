package dev.meshkeep.orchestrator.planner;

import java.util.List;

/**
 * What to do about a snapshot.
 *
 * @param moves to start now, the most urgent first
 * @param deferred the rest of the rebalance, for which the budget of moves in flight has no room yet
 * @param saturated what stays too heavy once all those moves are made, the heaviest first
 * @param oversize groups that do not fit their worker and are kept whole all the same
 * @param workers every worker's load, by id
 */
public record Plan(
        List<Move> moves,
        List<Move> deferred,
        List<Saturation> saturated,
        List<Oversize> oversize,
        List<Load> workers) {

    /** Bound containers whose {@code utilization} is over {@code limit}, the capacity of their worker. */
    public record Oversize(String group, double utilization, double limit, List<String> containers, String reason) {}

    /** The share of its tick that a worker uses, hints included, now and after every move, the deferred ones too. */
    public record Load(String worker, double before, double after) {}

    /** The busiest worker's utilization after every move. */
    public double peak() {
        return workers.stream().mapToDouble(Load::after).max().orElse(0);
    }
}
