/** Poses, the extent of containers, and chunk grids with their ids. */
@NullMarked
package dev.meshkeep.space;

import org.jspecify.annotations.NullMarked;
