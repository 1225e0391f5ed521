/** {@code meshkeep bench planner}: the planner beside the curve cut and longest-first, on generated worlds. */
@NullMarked
package dev.meshkeep.lab.bench.planner;

import org.jspecify.annotations.NullMarked;
