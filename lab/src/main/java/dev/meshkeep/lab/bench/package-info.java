/** Benchmarks, each of which runs Meshkeep and its baselines side by side. */
@NullMarked
package dev.meshkeep.lab.bench;

import org.jspecify.annotations.NullMarked;
