/** The HTTP calls and the retries of the other modules. Not for games or backends to call. */
@NullMarked
package dev.meshkeep.transport;

import org.jspecify.annotations.NullMarked;
