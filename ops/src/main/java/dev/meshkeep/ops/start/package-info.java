/** {@code meshkeep start}, and the service's settings on a command line. */
@NullMarked
package dev.meshkeep.ops.start;

import org.jspecify.annotations.NullMarked;
