/** The {@code meshkeep} command. */
@NullMarked
package dev.meshkeep.ops;

import org.jspecify.annotations.NullMarked;
