/** A steady load from any number of workers, watched over time. */
@NullMarked
package dev.meshkeep.lab.bench.soak;

import org.jspecify.annotations.NullMarked;
