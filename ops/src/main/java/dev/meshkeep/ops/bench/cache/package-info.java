/** {@code meshkeep bench cache}. */
@NullMarked
package dev.meshkeep.ops.bench.cache;

import org.jspecify.annotations.NullMarked;
