package dev.meshkeep.worker;

import java.time.Duration;

/**
 * A worker's figures for a metrics library: counts since it started, and what it holds now.
 *
 * @param saves versions sent
 * @param saveFailures entities that could not be captured
 * @param splitGroups handovers of a cohesion group that had members on another worker too
 * @param deaths times that it was declared dead, or lost its link
 * @param callbackErrors times that a callback of the game threw
 * @param lastRestore how long its latest container took to become ready
 */
public record WorkerStats(
        Health health,
        int entities,
        int containers,
        long saves,
        long saveFailures,
        long restored,
        long restoreFailures,
        long handedIn,
        long handedOut,
        long splitGroups,
        long deaths,
        long callbackErrors,
        Duration lastRestore) {}
