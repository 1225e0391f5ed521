package dev.meshkeep.lab.simulation;

import java.util.Map;
import java.util.Optional;

/**
 * What one seed gave.
 *
 * @param violation the first broken guarantee or unexpected exception, with its virtual time
 * @param digest of every accepted version in order, which the same seed must give again
 */
public record Outcome(long seed, Optional<String> violation, long steps, long digest, Map<HardCase, Integer> met) {}
