/** Chooses among the places that keep the past. */
@NullMarked
package dev.meshkeep.history.archive;

import org.jspecify.annotations.NullMarked;
