/** An incarnation's requests and replies, and what the assignments say. */
@NullMarked
package dev.meshkeep.worker.internal.log;

import org.jspecify.annotations.NullMarked;
