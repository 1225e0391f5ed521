/** What stands between the agent and the mesh. Kafka and the test kit implement it; games do not use it. */
@NullMarked
package dev.meshkeep.worker.link;

import org.jspecify.annotations.NullMarked;
