/** The entities that an incarnation holds. */
@NullMarked
package dev.meshkeep.worker.internal.roster;

import org.jspecify.annotations.NullMarked;
