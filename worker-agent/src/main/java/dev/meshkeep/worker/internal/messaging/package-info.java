/** Messages for the entities that this worker holds or is woken for, their answers, and their way back. */
@NullMarked
package dev.meshkeep.worker.internal.messaging;

import org.jspecify.annotations.NullMarked;
