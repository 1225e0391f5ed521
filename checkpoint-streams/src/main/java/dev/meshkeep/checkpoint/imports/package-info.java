/** Bringing a world in from outside. */
@NullMarked
package dev.meshkeep.checkpoint.imports;

import org.jspecify.annotations.NullMarked;
