/** Bringing a world in from outside. */
@NullMarked
package dev.meshkeep.history.imports;

import org.jspecify.annotations.NullMarked;
