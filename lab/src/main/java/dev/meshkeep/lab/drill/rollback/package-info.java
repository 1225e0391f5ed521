/** Rollbacks during play, some of them killed half-way. */
@NullMarked
package dev.meshkeep.lab.drill.rollback;

import org.jspecify.annotations.NullMarked;
