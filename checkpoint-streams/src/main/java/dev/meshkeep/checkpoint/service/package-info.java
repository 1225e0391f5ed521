/** The Kafka Streams topology around the rule, and the service that runs it. */
@NullMarked
package dev.meshkeep.checkpoint.service;

import org.jspecify.annotations.NullMarked;
