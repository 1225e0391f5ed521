/** An operator's changes to single entities. */
@NullMarked
package dev.meshkeep.checkpoint.editing;

import org.jspecify.annotations.NullMarked;
