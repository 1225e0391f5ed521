/** Benchmarks, each of which runs Meshkeep and its baselines side by side. */
@NullMarked
package dev.meshkeep.ops.bench;

import org.jspecify.annotations.NullMarked;
