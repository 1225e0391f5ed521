/** {@code meshkeep plan}: what the planner would do with a mesh. */
@NullMarked
package dev.meshkeep.ops.plan;

import org.jspecify.annotations.NullMarked;
