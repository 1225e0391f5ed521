/** The files that describe a world: the world file that a mesh starts from, and snapshots for the planner. */
@NullMarked
package dev.meshkeep.orchestrator.world;

import org.jspecify.annotations.NullMarked;
