/** The Kafka Streams topology around the rule, and the service that runs it. */
@NullMarked
package dev.meshkeep.checkpoint.topology;

import org.jspecify.annotations.NullMarked;
