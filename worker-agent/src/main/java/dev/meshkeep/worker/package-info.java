/** The library that a game server embeds. Start at {@link dev.meshkeep.worker.Worker}. */
@NullMarked
package dev.meshkeep.worker;

import org.jspecify.annotations.NullMarked;
