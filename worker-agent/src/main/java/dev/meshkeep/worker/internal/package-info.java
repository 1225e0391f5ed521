/** The agent's core: plain code without I/O, clock or thread. Not for games. */
@NullMarked
package dev.meshkeep.worker.internal;

import org.jspecify.annotations.NullMarked;
