/** What every command shares: errors, JSON output, logging, and the way to a running service. */
@NullMarked
package dev.meshkeep.ops.cli;

import org.jspecify.annotations.NullMarked;
