/** Committed saves a second, beside PostgreSQL. */
@NullMarked
package dev.meshkeep.ops.bench.saves;

import org.jspecify.annotations.NullMarked;
