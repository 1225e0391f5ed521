/** Serves the shared cache over HTTP. */
@NullMarked
package dev.meshkeep.server.cache;

import org.jspecify.annotations.NullMarked;
