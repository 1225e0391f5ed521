/** An operator's changes to single entities. */
@NullMarked
package dev.meshkeep.history.editing;

import org.jspecify.annotations.NullMarked;
