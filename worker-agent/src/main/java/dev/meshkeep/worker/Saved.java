package dev.meshkeep.worker;

import java.time.Duration;

/**
 * The service has accepted the write, and it survives any crash.
 *
 * @param took from the call until the worker learned so
 */
public record Saved(Duration took) {}
