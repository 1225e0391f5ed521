/** Runs the store: the rule and its partitions, on Kafka Streams. */
@NullMarked
package dev.meshkeep.checkpoint.service;

import org.jspecify.annotations.NullMarked;
