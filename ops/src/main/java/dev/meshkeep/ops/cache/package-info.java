/** {@code meshkeep cache ...}. */
@NullMarked
package dev.meshkeep.ops.cache;

import org.jspecify.annotations.NullMarked;
