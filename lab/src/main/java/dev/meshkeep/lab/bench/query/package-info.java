/** The benchmark of queries on fields. */
@NullMarked
package dev.meshkeep.lab.bench.query;

import org.jspecify.annotations.NullMarked;
