/** The shared cache's place in the HTTP API. */
@NullMarked
package dev.meshkeep.server.cache;

import org.jspecify.annotations.NullMarked;
