/** A throwaway mesh of real processes, which drills, benchmarks and the demo start, kill and pause. */
@NullMarked
package dev.meshkeep.lab.rig;

import org.jspecify.annotations.NullMarked;
