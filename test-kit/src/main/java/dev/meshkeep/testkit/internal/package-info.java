/** What stands in for Kafka around the real rule, orchestrator and agent. Not for games. */
@NullMarked
package dev.meshkeep.testkit.internal;

import org.jspecify.annotations.NullMarked;
