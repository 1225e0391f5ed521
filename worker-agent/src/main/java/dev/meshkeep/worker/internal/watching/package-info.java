/** Copies of entities that other workers hold. */
@NullMarked
package dev.meshkeep.worker.internal.watching;

import org.jspecify.annotations.NullMarked;
