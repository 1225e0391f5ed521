/** What the store's benchmarks share: a world, its traffic, and meters. */
@NullMarked
package dev.meshkeep.lab.bench.load;

import org.jspecify.annotations.NullMarked;
