/** What the store's benchmarks share: a world, its traffic, and meters. */
@NullMarked
package dev.meshkeep.ops.bench.load;

import org.jspecify.annotations.NullMarked;
