/** Puts held entities into places, and lets go of them. */
@NullMarked
package dev.meshkeep.worker.internal.placing;

import org.jspecify.annotations.NullMarked;
