/** Runs workers' cores for games in other languages, one for each connection. */
@NullMarked
package dev.meshkeep.sidecar;

import org.jspecify.annotations.NullMarked;
