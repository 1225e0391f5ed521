/** Putting part of the world back as it was. */
@NullMarked
package dev.meshkeep.history.rollback;

import org.jspecify.annotations.NullMarked;
