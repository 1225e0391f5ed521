/** A throwaway mesh of real processes, which drills, benchmarks and the demo start, kill and pause. */
@NullMarked
package dev.meshkeep.ops.rig;

import org.jspecify.annotations.NullMarked;
