/** Putting part of the world back as it was. */
@NullMarked
package dev.meshkeep.checkpoint.rollback;

import org.jspecify.annotations.NullMarked;
