/** One game's worker, driven by its commands. It has no socket and no clock. */
@NullMarked
package dev.meshkeep.sidecar.game;

import org.jspecify.annotations.NullMarked;
