/** A steady load from any number of workers, watched over time. */
@NullMarked
package dev.meshkeep.ops.bench.soak;

import org.jspecify.annotations.NullMarked;
