/** Turns objects into records, and decides when to save them. */
@NullMarked
package dev.meshkeep.worker.internal.saving;

import org.jspecify.annotations.NullMarked;
