/** The commands that read, change, back up and restore the stored world. */
@NullMarked
package dev.meshkeep.ops.store;

import org.jspecify.annotations.NullMarked;
