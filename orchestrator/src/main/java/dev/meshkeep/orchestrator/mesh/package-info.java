/** Decides who is alive and who leases what. Plain code with no I/O, clock or thread. */
@NullMarked
package dev.meshkeep.orchestrator.mesh;

import org.jspecify.annotations.NullMarked;
