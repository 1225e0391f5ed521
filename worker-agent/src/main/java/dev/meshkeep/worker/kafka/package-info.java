/** The agent's link over Kafka. Not for games. */
@NullMarked
package dev.meshkeep.worker.kafka;

import org.jspecify.annotations.NullMarked;
