/** Hands a worker's figures to Micrometer. Only a game that uses this package needs Micrometer. */
@NullMarked
package dev.meshkeep.worker.micrometer;

import org.jspecify.annotations.NullMarked;
