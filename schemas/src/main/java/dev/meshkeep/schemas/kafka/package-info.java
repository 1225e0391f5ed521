/** The few calls to Kafka that both the topics and the framing need. */
@NullMarked
package dev.meshkeep.schemas.kafka;

import org.jspecify.annotations.NullMarked;
