/** A game behind a sidecar, beside the same game in Java. */
@NullMarked
package dev.meshkeep.lab.bench.sidecar;

import org.jspecify.annotations.NullMarked;
