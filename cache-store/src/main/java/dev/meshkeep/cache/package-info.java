/** The shared cache as a worker sees it. Start at {@link dev.meshkeep.cache.SharedCache}. */
@NullMarked
package dev.meshkeep.cache;

import org.jspecify.annotations.NullMarked;
