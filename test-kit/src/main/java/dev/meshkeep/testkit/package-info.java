/** A whole mesh without Kafka: in virtual time for a game's tests, and in real time for a game on one process. */
@NullMarked
package dev.meshkeep.testkit;

import org.jspecify.annotations.NullMarked;
