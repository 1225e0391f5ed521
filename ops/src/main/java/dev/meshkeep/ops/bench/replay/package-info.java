/** The speed of replay, export and import. */
@NullMarked
package dev.meshkeep.ops.bench.replay;

import org.jspecify.annotations.NullMarked;
