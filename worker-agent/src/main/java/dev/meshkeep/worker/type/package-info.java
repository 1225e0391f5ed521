/** How a game's objects become state entries, and back. Not for games. */
@NullMarked
package dev.meshkeep.worker.type;

import org.jspecify.annotations.NullMarked;
