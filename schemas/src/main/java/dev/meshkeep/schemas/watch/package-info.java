/** A watcher's side of watching, with no I/O: for workers, and for the service on behalf of backends. */
@NullMarked
package dev.meshkeep.schemas.watch;

import org.jspecify.annotations.NullMarked;
