/** A world far larger than memory: saves, restores and restarts. */
@NullMarked
package dev.meshkeep.lab.bench.scale;

import org.jspecify.annotations.NullMarked;
