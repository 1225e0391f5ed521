/** The shared cache's place in the HTTP API. */
@NullMarked
package dev.meshkeep.orchestrator.cache;

import org.jspecify.annotations.NullMarked;
