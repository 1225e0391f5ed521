/** The world at a moment, which never holds half of an atomic save. */
@NullMarked
package dev.meshkeep.history.replay;

import org.jspecify.annotations.NullMarked;
