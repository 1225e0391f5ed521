/** Decides which worker simulates which container: pure functions from a snapshot of the mesh to a plan. */
@NullMarked
package dev.meshkeep.orchestrator.planner;

import org.jspecify.annotations.NullMarked;
