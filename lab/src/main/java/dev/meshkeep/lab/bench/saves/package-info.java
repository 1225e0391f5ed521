/** Committed saves a second, beside PostgreSQL. */
@NullMarked
package dev.meshkeep.lab.bench.saves;

import org.jspecify.annotations.NullMarked;
