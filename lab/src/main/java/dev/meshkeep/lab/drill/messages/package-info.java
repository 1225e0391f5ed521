/** {@code meshkeep drill messages}: goods move by message while processes are killed and paused. */
@NullMarked
package dev.meshkeep.lab.drill.messages;

import org.jspecify.annotations.NullMarked;
