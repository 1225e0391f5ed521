/** The game's thread: its callbacks, results and time. The lowest layer. */
@NullMarked
package dev.meshkeep.worker.internal.game;

import org.jspecify.annotations.NullMarked;
